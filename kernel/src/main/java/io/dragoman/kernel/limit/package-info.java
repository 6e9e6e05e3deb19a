/** The memory budget, and refusals. */
@NullMarked
package io.dragoman.kernel.limit;

import org.jspecify.annotations.NullMarked;

/** The kernel's clock and its work that is put off. */
@NullMarked
package io.dragoman.kernel.time;

import org.jspecify.annotations.NullMarked;

/** What operators do to a store while no broker runs on it: check, copy and rescue it. */
@NullMarked
package io.dragoman.kernel.upkeep;

import org.jspecify.annotations.NullMarked;

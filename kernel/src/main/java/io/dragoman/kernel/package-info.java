/** The broker's state machine, as its host sees it. */
@NullMarked
package io.dragoman.kernel;

import org.jspecify.annotations.NullMarked;

/** The rules that say who may do what, and the decisions that follow from them. */
@NullMarked
package io.dragoman.kernel.access;

import org.jspecify.annotations.NullMarked;

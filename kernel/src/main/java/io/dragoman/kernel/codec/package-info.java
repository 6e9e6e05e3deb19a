/** How messages and their parts are written as bytes. Every change here is a change of the stored format. */
@NullMarked
package io.dragoman.kernel.codec;

import org.jspecify.annotations.NullMarked;

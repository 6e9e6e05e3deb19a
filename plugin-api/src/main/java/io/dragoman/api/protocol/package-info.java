/** The extension point that adds a wire protocol. */
@NullMarked
package io.dragoman.api.protocol;

import org.jspecify.annotations.NullMarked;

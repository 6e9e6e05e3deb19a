/** The plugin for STOMP 1.0, 1.1 and 1.2. */
@NullMarked
package io.dragoman.stomp;

import org.jspecify.annotations.NullMarked;

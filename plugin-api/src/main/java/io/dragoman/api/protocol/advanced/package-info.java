/** What only some protocols ask of a connection. A simple one needs nothing from here. */
@NullMarked
package io.dragoman.api.protocol.advanced;

import org.jspecify.annotations.NullMarked;

/** UDP ports, and the channel by which each of their peers becomes a connection like any other. */
@NullMarked
package io.dragoman.server.datagram;

import org.jspecify.annotations.NullMarked;

/** The command line's side of the wire: it reaches a broker as any client would. */
@NullMarked
package io.dragoman.server.client;

import org.jspecify.annotations.NullMarked;

/** Bridges to other brokers: all of them that is the same whatever the protocol. */
@NullMarked
package io.dragoman.server.bridge;

import org.jspecify.annotations.NullMarked;

/** Turns an activemq.xml into a configuration, and says what it could not carry over. */
@NullMarked
package io.dragoman.server.activemq;

import org.jspecify.annotations.NullMarked;

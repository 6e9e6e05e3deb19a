/** AMQP 1.0: its encoding, its connections, sessions and links, and the mapping of its messages. */
@NullMarked
package io.dragoman.amqp;

import org.jspecify.annotations.NullMarked;

/** The XMPP plugin: client-to-server streams, publish-subscribe on queues and topics, and topics as rooms. */
@NullMarked
package io.dragoman.xmpp;

import org.jspecify.annotations.NullMarked;

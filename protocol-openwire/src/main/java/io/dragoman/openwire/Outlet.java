package io.dragoman.openwire;

import io.dragoman.api.session.Completion;
import org.apache.activemq.command.MessageAck;

/** Whatever serves one of a client's consumers. Confined to the connection's thread. */
interface Outlet {
    /** Completes once the consumer exists. If it is refused, there is nothing to close. */
    void open(Completion completion);

    void acknowledge(MessageAck ack);

    /** A client with no prefetch wants one message. It waits this long: 0 is for ever, and less is not at all. */
    void pull(long timeoutMillis);

    void setPrefetch(int messages);

    /** Whether the message with this dispatch number is with its client, unacknowledged. */
    default boolean holds(long dispatchNumber) {
        return false;
    }

    /** Stops it, given the dispatch number of the last message that the client showed its application. */
    void close(long lastConsumed);
}

package io.dragoman.testkit;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Message;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One connection of a real client, as the conformance suite drives it. A plugin's author implements it.
 *
 * <p>One thread uses it at a time, except that any may close it. No method may wait for ever. Of a {@link Message} it
 * maps the address, the body and whichever {@link Feature}s the protocol has.
 */
public interface ProtocolClient extends AutoCloseable {
    /**
     * Sends a message, and with {@link Feature#CONFIRMATION} returns only once the broker has it.
     *
     * @throws Exception if the broker refuses it, or the connection is lost
     */
    void send(Message message) throws Exception;

    /**
     * Subscribes, at most once, and returns when the broker has the subscription. With {@link
     * Feature#LATE_ACKNOWLEDGEMENT} it asks to acknowledge each message itself.
     *
     * @throws Exception if the broker refuses it, or the connection is lost
     */
    void subscribe(Address source) throws Exception;

    /**
     * The next message of the subscription, or null if none came in time.
     *
     * @throws Exception if the connection is lost
     */
    @Nullable
    Arrival receive(Duration timeout) throws Exception;

    /**
     * Leaves as the protocol has it, and frees the client. It may be called again, and after the connection was lost.
     *
     * @throws Exception if that went wrong, which the suite ignores
     */
    @Override
    void close() throws Exception;
}

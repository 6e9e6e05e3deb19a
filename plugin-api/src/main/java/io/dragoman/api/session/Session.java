package io.dragoman.api.session;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Message;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One client's way into the broker. The broker implements it, and closes it when the connection closes.
 *
 * <p>Threading: call it, and everything that it hands out, on the connection's thread alone. No call blocks or calls
 * back. Requests are carried out in order, and their answers and all deliveries come back in one order on that thread.
 *
 * <p>Flow: the host stops reading from a connection while too many of its requests are unanswered, and the broker stops
 * delivering while the socket is full. A protocol with credit for senders grants more as sends complete.
 *
 * <p>There are two ways to receive. A {@link Consumer} is one stream with its own credit, and goes with the connection.
 * {@link Subscription}s belong to the session: they share one window and one order, and go on when it is resumed.
 */
public interface Session {
    /** Sends a message to its address and wherever routes take it, as one atomic write. */
    void send(Message message, Completion completion);

    /**
     * Sends a message and remembers the key in the same write. While the session remembers a key, another send with it
     * completes without sending. A refused send is not remembered.
     */
    void sendOnce(int key, Message message, Completion completion);

    /** Frees a key of {@link #sendOnce} for reuse. Refused as not found if it was not remembered. */
    void forget(int key, Completion completion);

    /** Starts a transaction. One that is open when the connection closes is rolled back. */
    Transaction begin();

    /** Completes once every earlier request, settlements too, has been carried out and is on disk. */
    void sync(Completion completion);

    /** Says that messages will be sent here. A queue is created; a temporary destination must exist. */
    void declare(Address address, Completion completion);

    /** Creates a destination that anyone may send to, that only this connection reads, and that goes with it. */
    Address createTemporary(Address.Kind kind, Completion completion);

    /** Deletes one of this connection's temporary destinations, and ends its consumers. */
    void deleteTemporary(Address address, Completion completion);

    /** Starts a consumer with no credit. It may be used at once; if it is refused, what it was asked has no effect. */
    Consumer consume(ConsumerOptions options, Receiver receiver, Completion completion);

    /** Looks up the options that a durable subscription was made with; null if there is none of that name. */
    void findDurable(SubscriptionName name, Lookup<ConsumerOptions> answer);

    /** Deletes a durable subscription and its messages. Refused while it has a consumer. */
    void deleteDurable(SubscriptionName name, Completion completion);

    /** Adds a subscription, or replaces the one with the same pattern and group. Replayed values follow the answer. */
    void subscribe(Subscription subscription, Subscription.Replay replay, Completion completion);

    /** Removes a subscription, or is refused as not found. Its unsettled deliveries can still be settled. */
    void unsubscribe(AddressPattern pattern, @Nullable String group, Completion completion);

    /** The client is leaving in good order: its parting message is not to be sent. */
    void cancelPartingMessage();

    /** Changes how long a session that was opened with an expiry outlives its connection. */
    void changeExpiry(Duration expiry);

    /** Hears the answer to a question. */
    @FunctionalInterface
    interface Lookup<T> {
        /** What was found, or null. */
        void found(@Nullable T value);
    }
}

package io.dragoman.api.session;

import io.dragoman.api.access.Right;
import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import java.time.Duration;
import java.util.List;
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
 * <p>One exception to the order: a send, commit or prepare that meets a full queue may be held back, and with it the
 * session's later sends to the same places. Other requests, {@link #sync} too, overtake them. What is still held back
 * when the connection closes is dropped.
 *
 * <p>There are two ways to receive. A {@link Consumer} is one stream with its own credit, and goes with the connection.
 * {@link Subscription}s belong to the session: they share one window and one order, and go on when it is resumed.
 */
public interface Session {
    /** Sends a message to its address and wherever routes take it, as one atomic write. */
    void send(Message message, Completion completion);

    /**
     * Sends a message unless one with this serial was taken before, on any connection and across restarts; a repeat
     * completes without sending. A refused send is not remembered.
     */
    void send(Message message, Serial serial, Completion completion);

    /** The producer of this name has finished, so its serials need not be remembered. */
    void forgetProducer(String producer);

    /**
     * Sends a message and remembers the key in the same write. While the session remembers a key, another send with it
     * completes without sending. A refused send is not remembered.
     */
    void sendOnce(int key, Message message, Completion completion);

    /** Frees a key of {@link #sendOnce} for reuse. Refused as not found if it was not remembered. */
    void forget(int key, Completion completion);

    /**
     * Whether the client has this right at present. The broker checks all that it is asked, so this is only for what a
     * plugin passes between clients by itself.
     */
    boolean may(Right right, Address address);

    /** Starts a transaction. One that is open when the connection closes is rolled back. */
    Transaction begin();

    /** A handle on the branch with this id, of at most 512 bytes. Making one asks nothing of the broker. */
    Branch branch(Bytes id);

    /** Looks up the ids of all this user's prepared branches. */
    void listPrepared(Listing<Bytes> answer);

    /** Completes once every earlier request, settlements too, has been carried out and is on disk. */
    void sync(Completion completion);

    /** Says that messages will be sent here. A queue is created; a temporary destination must exist. */
    void declare(Address address, Completion completion);

    /** Creates a destination that anyone may send to, that only this connection reads, and that goes with it. */
    Address createTemporary(Address.Kind kind, Completion completion);

    /**
     * Creates a queue or topic that stays until it is deleted, or for a {@link Address#isTemporary temporary} address
     * does as {@link #createTemporary}. Refused as in use if it is a queue that exists or a topic that was created.
     */
    void create(Address address, Completion completion);

    /**
     * Deletes a destination with its messages and the subscriptions that name it exactly, and ends their consumers. A
     * temporary one must be this connection's. Refused as not found if it does not exist.
     */
    void delete(Address address, Completion completion);

    /** Looks up, in order, at most 1,000 matching destinations that the client has a right to, after this name. */
    void list(AddressPattern pattern, @Nullable String after, int limit, Listing<Address> answer);

    /** Tells the watcher of the matching destinations that exist, then completes, then tells it of each change. */
    void watch(AddressPattern pattern, Watcher watcher, Completion completion);

    /** Ends all of this watcher's watches. It may still hear what is on its way. */
    void unwatch(Watcher watcher);

    /** Starts a consumer with no credit. It may be used at once; if it is refused, what it was asked has no effect. */
    Consumer consume(ConsumerOptions options, Receiver receiver, Completion completion);

    /** Looks up the options that a durable subscription was made with; null if there is none of that name. */
    void findDurable(SubscriptionName name, Lookup<ConsumerOptions> answer);

    /** Looks up the options of all durable subscriptions whose names belong to this client id. */
    void listDurable(String clientId, Listing<ConsumerOptions> answer);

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

    /** Hears the answer to a question that may have many. */
    @FunctionalInterface
    interface Listing<T> {
        void found(List<T> values);
    }
}

package io.dragoman.api.session;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.advanced.BridgeEnd;
import io.dragoman.api.session.advanced.DestinationControl;
import io.dragoman.api.session.advanced.DistributedTransactions;
import io.dragoman.api.session.advanced.DurableSubscriptions;
import io.dragoman.api.session.advanced.ExactlyOnceSends;
import io.dragoman.api.session.advanced.LastingSession;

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
 */
public interface Session {
    /** Sends a message to its address and wherever routes take it, as one atomic write. */
    void send(Message message, Completion completion);

    /**
     * Starts a consumer, which gets nothing until it has credit: give it a {@link Prefetch}. It may be used at once. The
     * completion comes before the first delivery; if it is a refusal, what the consumer was asked has no effect.
     */
    Consumer consume(ConsumerOptions options, Receiver receiver, Completion completion);

    /** Completes once every earlier request, settlements too, has been carried out and is on disk. */
    void sync(Completion completion);

    /** Creates a destination that anyone may send to, that only this connection reads, and that goes with it. */
    Address createTemporary(Address.Kind kind, Completion completion);

    /** Starts a transaction. One that is open when the connection closes is rolled back. */
    Transaction begin();

    // A simple protocol needs nothing below. Each is a view of this session, and costs nothing to ask for.

    /** Creating, deleting, listing and watching destinations. */
    DestinationControl destinations();

    /** Finding and deleting durable subscriptions. */
    DurableSubscriptions durables();

    /** Sends that the client may repeat without doubling a message. */
    ExactlyOnceSends exactlyOnce();

    /** Transactions that someone else coordinates, as with XA. */
    DistributedTransactions distributed();

    /** What outlives the connection: the session's own subscriptions, its expiry and its parting message. */
    LastingSession lasting();

    /** What a bridge asks of this broker. Any other session is refused all of it. */
    BridgeEnd bridge();
}

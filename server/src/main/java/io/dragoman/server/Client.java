package io.dragoman.server;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.SubscriptionName;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/**
 * A client in the broker's own process, with no socket and no protocol. Routes, policies, limits and access rules apply
 * to it as to any other. The broker implements it: see {@link Dragoman#connect()}.
 *
 * <p>Any number of threads may use it, and what one thread asks is carried out in order. Its futures, stages and
 * listeners are served one at a time on a thread of this client's. They may block and may use the client, but must not
 * wait for another of its futures.
 *
 * <p>Each method that asks something of the broker throws {@link RefusedException} if that is refused, or if the client
 * has ended. An interrupt ends only the wait: what was asked may still be carried out.
 */
public sealed interface Client extends AutoCloseable permits LocalClient {
    /** The window of {@link #subscribe(String)}. */
    int DEFAULT_WINDOW = 256;

    /**
     * Sends a message, and returns when the broker has it: on disk, if it is persistent. A full queue may hold it back.
     *
     * @param message the message, with its address
     * @throws InterruptedException if the thread is interrupted while it waits
     */
    void send(Message message) throws InterruptedException;

    /**
     * Sends a message without waiting for the answer. It waits only while 2 MB of this client's sends are unanswered, or
     * 65,536 of its futures are yet to be completed.
     *
     * @param message the message, with its address
     * @return a future that completes when {@link #send} would return, or fails with a {@link RefusedException}, which
     *     this method never throws. Cancelling it does not take the message back
     * @throws InterruptedException if the thread is interrupted while it waits. Nothing has been sent then
     */
    CompletableFuture<Void> sendAsync(Message message) throws InterruptedException;

    /**
     * Sends all of these messages, in one write, or none of them. It returns when the broker has them.
     *
     * @param messages to any addresses, and together within {@code limits.max_transaction_size}
     * @throws InterruptedException if the thread is interrupted while it waits
     */
    void sendAll(List<Message> messages) throws InterruptedException;

    /**
     * Sends a message and waits for the first answer to it, from a client of any protocol.
     *
     * @param request the message, whose reply address and correlation are replaced by the client's own
     * @param timeout how long to wait in all. A later answer is dropped
     * @return the answer
     * @throws TimeoutException if none came in time. The request stays where it is, unless it has an expiry
     * @throws InterruptedException if the thread is interrupted while it waits
     */
    Message request(Message request, Duration timeout) throws InterruptedException, TimeoutException;

    /**
     * Starts to receive, with the {@link #DEFAULT_WINDOW}.
     *
     * @param source queues or topics, such as {@code queue://orders} or {@code topic://sensors.*.>}
     * @return the inbox, which misses nothing that is sent from now on
     * @throws IllegalArgumentException if the text is no address or pattern
     * @throws InterruptedException if the thread is interrupted while it waits
     */
    default Inbox subscribe(String source) throws InterruptedException {
        return subscribe(ConsumerOptions.of(AddressPattern.parse(source)), DEFAULT_WINDOW);
    }

    /**
     * Starts to receive.
     *
     * @param options the source, and such terms as a selector or a durable subscription's name
     * @param window how many messages may be unsettled at once, counting those that wait in the inbox. At least 1
     * @return the inbox, which misses nothing that is sent from now on
     * @throws InterruptedException if the thread is interrupted while it waits
     */
    Inbox subscribe(ConsumerOptions options, int window) throws InterruptedException;

    /**
     * Deletes a durable subscription that has no consumer, with its messages.
     *
     * @param name the name that it was made with
     * @throws InterruptedException if the thread is interrupted while it waits
     */
    void unsubscribe(SubscriptionName name) throws InterruptedException;

    /**
     * Deletes a queue or topic with its messages, and ends its consumers.
     *
     * @param destination one that exists
     * @throws InterruptedException if the thread is interrupted while it waits
     */
    void delete(Address destination) throws InterruptedException;

    /**
     * Tells of each queue or topic that anyone deletes from now on, if this client has any right to it.
     *
     * @param listener replaces any earlier one. If it falls 65,536 deletions behind, the client is ended
     */
    void onDeleted(Consumer<Address> listener);

    /** {@return a stage that completes with the cause when the client is closed, or the broker ends it or fails} */
    CompletionStage<Refusal> ended();

    /**
     * Closes the inboxes, and returns when all that was sent and settled is on disk. Sends that a full queue still holds
     * back fail. A second call has no effect.
     */
    @Override
    void close();
}

package io.dragoman.server;

import io.dragoman.api.session.Refusal;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/**
 * One stream of messages for a {@link Client}. The broker implements it, and any number of threads may use it.
 *
 * <p>It is given no more while its window is used up, or while 1 MB waits in it. The rest stays with the broker, so a
 * slow inbox holds up no other.
 */
public sealed interface Inbox extends AutoCloseable permits LocalInbox {
    /**
     * Takes the next message, which the caller must settle.
     *
     * @param timeout how long to wait for one
     * @return the message, or nothing if none came in time
     * @throws RefusedException once the inbox has ended, as it does when its destination is deleted
     * @throws InterruptedException if the thread is interrupted while it waits
     */
    Optional<Received> receive(Duration timeout) throws InterruptedException;

    /**
     * Hands each message to the handler, in order, on a thread of this inbox's, until the inbox ends.
     *
     * @param handler what it has not settled is accepted when it returns, and fails if it throws
     * @return this inbox
     * @throws IllegalStateException if it has a handler already
     */
    Inbox listen(Handler handler);

    /** {@return a stage that completes with the cause when the inbox is closed, or the broker ends it} */
    CompletionStage<Refusal> ended();

    /**
     * Stops receiving, and returns when the settlements so far are on disk. What is unsettled goes back to its queue or
     * durable subscription. A second call has no effect.
     *
     * <p>A handler that is running has five seconds to finish, and is then interrupted. One that closes its own inbox
     * settles its message first, or gets it again.
     */
    @Override
    void close();

    /** What a program does with each message. */
    @FunctionalInterface
    interface Handler {
        /**
         * Deals with one message. It may block, and may use the client.
         *
         * @param received the message, and the means to settle it
         * @throws Exception to count a failed attempt. It is logged
         */
        void handle(Received received) throws Exception;
    }
}

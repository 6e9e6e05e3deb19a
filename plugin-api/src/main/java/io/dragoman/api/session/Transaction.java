package io.dragoman.api.session;

import io.dragoman.api.message.Message;

/** Sends and settlements that take effect together, in one write, or not at all. The broker implements it. */
public interface Transaction {
    /** Adds a send. It completes once noted. If it is refused, the commit will be too. */
    void send(Message message, Completion completion);

    /** Adds a settlement. The delivery stays with the transaction even if its consumer closes. */
    void settle(Delivery delivery, Settlement settlement);

    /**
     * The same, for a client that keeps its messages after a rollback. If the transaction is rolled back while the
     * consumer is open, the delivery is unsettled again instead of failing, and {@code returned} runs.
     */
    void settle(Delivery delivery, Settlement settlement, Runnable returned);

    /** Carries it all out. A commit that is refused has been rolled back, with its deliveries failed. */
    void commit(Completion completion);

    /** Drops the sends. Each delivery returns to its queue or subscription as a failed attempt. */
    void rollback(Completion completion);
}

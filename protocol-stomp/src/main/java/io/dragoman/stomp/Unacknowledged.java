package io.dragoman.stomp;

import io.dragoman.api.session.Delivery;
import io.dragoman.api.session.Settlement;
import org.jspecify.annotations.Nullable;

/** A message that the client has yet to settle for good. Ordered as delivered; confined to the connection's thread. */
final class Unacknowledged {
    private final Subscriber subscriber;
    private final Delivery delivery;
    private final long number;
    private final @Nullable String messageId;

    private @Nullable OpenTransaction transaction;
    private Settlement verdict = Settlement.ACCEPT;
    private boolean holdsCredit = true;

    Unacknowledged(Subscriber subscriber, Delivery delivery, long number, @Nullable String messageId) {
        this.subscriber = subscriber;
        this.delivery = delivery;
        this.number = number;
        this.messageId = messageId;
    }

    Subscriber subscriber() {
        return subscriber;
    }

    Delivery delivery() {
        return delivery;
    }

    /** Its place among the connection's deliveries, by which STOMP 1.2 names it. */
    long number() {
        return number;
    }

    /** The id by which the earlier versions name it; null in 1.2. */
    @Nullable
    String messageId() {
        return messageId;
    }

    boolean isInTransaction() {
        return transaction != null;
    }

    void joinTransaction(OpenTransaction open, Settlement settlement) {
        transaction = open;
        verdict = settlement;
        open.settled().add(this);
    }

    void leaveTransaction() {
        transaction = null;
    }

    /** Gives the verdict to the broker's side of the transaction, if there is one. There is no way back. */
    void handToTransaction() {
        if (transaction != null) {
            transaction.work().settle(delivery, verdict);
            transaction = null;
        }
    }

    /** True only once, though after an ABORT a message is acknowledged a second time. */
    boolean returnCredit() {
        boolean held = holdsCredit;
        holdsCredit = false;
        return held;
    }
}

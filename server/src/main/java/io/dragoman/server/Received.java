package io.dragoman.server;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Delivery;
import io.dragoman.api.session.Settlement;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A message from an {@link Inbox}, which takes a place in the inbox's window until it is settled.
 *
 * <p>Any thread may settle it, and does not wait. Only the first settlement counts, and none does once the inbox has
 * ended. A crash just after one may bring the message back.
 */
public final class Received {
    private final LocalInbox inbox;
    private final Delivery delivery;
    private final Message message;
    private final int failures;
    private final boolean redelivered;
    private final AtomicBoolean settled = new AtomicBoolean();

    /** On the session's thread, while the delivery is being made. */
    Received(LocalInbox inbox, Delivery delivery) {
        this.inbox = inbox;
        this.delivery = delivery;
        message = delivery.message();
        failures = delivery.failures();
        redelivered = !delivery.firstTime();
    }

    /** {@return the message} */
    public Message message() {
        return message;
    }

    /** {@return how many earlier attempts to deal with it failed} */
    public int failures() {
        return failures;
    }

    /** {@return whether this queue or subscription may have handed it out before} */
    public boolean redelivered() {
        return redelivered;
    }

    /**
     * Starts an answer, for {@link Client#send}.
     *
     * @return an empty message to the reply address, with this one's correlation, or else its id as that
     * @throws IllegalStateException if the message has no reply address
     */
    public Message.Builder reply() {
        Address replyTo = message.replyTo();
        if (replyTo == null) {
            throw new IllegalStateException("the message to " + message.address() + " has no reply address");
        }
        return Message.to(replyTo).correlation(message.correlation() == null ? message.id() : message.correlation());
    }

    /** It is done with. */
    public void accept() {
        settle(Settlement.ACCEPT);
    }

    /** Returns it to its place, without counting an attempt. */
    public void release() {
        settle(Settlement.RELEASE);
    }

    /** Returns it to its place after a failed attempt. After the policy's {@code max_deliveries} it is dead-lettered. */
    public void fail() {
        settle(Settlement.FAIL);
    }

    /**
     * Dead-letters it at once.
     *
     * @param reason why, for the dead letter's {@code dragoman_reason}
     */
    public void reject(String reason) {
        settle(Settlement.reject(requireNonNull(reason)));
    }

    void settle(Settlement settlement) {
        if (settled.compareAndSet(false, true)) {
            inbox.settle(delivery, settlement);
        }
    }
}

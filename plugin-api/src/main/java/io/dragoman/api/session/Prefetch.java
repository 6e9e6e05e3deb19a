package io.dragoman.api.session;

/**
 * Keeps a {@link Consumer}'s credit a fixed number of messages ahead of what its client has finished with, so that no
 * client holds more than that. Credit is granted an eighth at a time, which saves requests. Confined to the connection's
 * thread.
 */
public final class Prefetch {
    private static final int STEPS = 8;

    private final Consumer consumer;
    private final int messages;
    private long allowed;
    private int room;
    private boolean stopped;

    /** Grants a new consumer credit for this many messages, at least one. */
    public Prefetch(Consumer consumer, int messages) {
        if (messages < 1) {
            throw new IllegalArgumentException("a prefetch is at least one message, not " + messages);
        }
        this.consumer = consumer;
        this.messages = messages;
        room = messages;
        grant();
    }

    /** Settles one of the consumer's deliveries, and lets another take its place. Call it once for each. */
    public void settle(Delivery delivery, Settlement settlement) {
        delivery.settle(settlement);
        if (++room > messages / STEPS) {
            grant();
        }
    }

    /**
     * Counts a delivery that is finished with in another way than {@link #settle}, as in a transaction, and grants
     * nothing yet. Returns whether it is the first since the last grant.
     */
    public boolean noteRoom() {
        return ++room == 1;
    }

    /** Grants no more, and leaves the credit as it is. Call it before {@link Consumer#drain}, which a grant cuts short. */
    public void stop() {
        stopped = true;
    }

    /** Grants all the room that there is now. */
    public void grant() {
        if (room > 0 && !stopped) {
            allowed += room;
            room = 0;
            consumer.allow(allowed);
        }
    }
}

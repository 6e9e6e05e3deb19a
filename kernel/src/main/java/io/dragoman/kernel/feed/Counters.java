package io.dragoman.kernel.feed;

/** What has passed through one feed since the broker started. */
public final class Counters {
    long inFlight;
    long enqueued;
    long acknowledged;
    long expired;
    long discarded;

    /** Out with consumers now. */
    public long inFlight() {
        return inFlight;
    }

    public long enqueued() {
        return enqueued;
    }

    public long acknowledged() {
        return acknowledged;
    }

    public long expired() {
        return expired;
    }

    public long discarded() {
        return discarded;
    }
}

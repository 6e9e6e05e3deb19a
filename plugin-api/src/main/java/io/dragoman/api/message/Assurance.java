package io.dragoman.api.message;

/** How hard the broker tries to get a message through, weakest first. */
public enum Assurance {
    /** Not stored: a crash loses it. */
    AT_MOST_ONCE,
    /** Stored before it is confirmed. A failure may repeat it. */
    AT_LEAST_ONCE,
    /** Stored before it is confirmed or delivered, so that a sender who repeats it causes no second delivery. */
    EXACTLY_ONCE;

    /** The weaker of the two. */
    public Assurance atMost(Assurance other) {
        return compareTo(other) <= 0 ? this : other;
    }

    /** The stronger of the two. */
    public Assurance atLeast(Assurance other) {
        return compareTo(other) >= 0 ? this : other;
    }
}

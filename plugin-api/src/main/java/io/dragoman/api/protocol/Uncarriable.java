package io.dragoman.api.protocol;

import io.dragoman.api.session.Settlement;

/** A protocol, or one client's limits, cannot carry a message. An encoder throws it before it has written anything. */
public final class Uncarriable extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The reason goes with the dead letter. Has no stack trace: the fault is not in this program. */
    public Uncarriable(String reason) {
        super(reason, null, false, false);
    }

    /** What to settle the delivery with. */
    public Settlement settlement() {
        return Settlement.undeliverable(String.valueOf(getMessage()));
    }
}

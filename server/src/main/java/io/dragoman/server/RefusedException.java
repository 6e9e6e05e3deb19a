package io.dragoman.server;

import io.dragoman.api.session.Refusal;

/**
 * The broker refused what a {@link Client} asked, or the client or inbox has ended. The message gives the cause.
 *
 * <p>A send that was refused reached nobody. Only one that was held back when its client closed, or under
 * way when the broker failed, may have been stored all the same.
 */
public final class RefusedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The kind of refusal. */
    private final Refusal.Reason reason;

    RefusedException(Refusal refusal) {
        super(refusal.description());
        reason = refusal.reason();
    }

    /** {@return the kind of refusal} It is {@code SHUTTING_DOWN} once the client or its broker is closed. */
    public Refusal.Reason reason() {
        return reason;
    }
}

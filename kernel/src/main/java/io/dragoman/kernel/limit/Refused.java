package io.dragoman.kernel.limit;

import io.dragoman.api.session.Refusal;

/** A request cannot be carried out. It is thrown before anything has changed. */
public final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Refusal.Reason reason;

    public Refused(Refusal.Reason reason, String description) {
        super(description, null, false, false);
        this.reason = reason;
    }

    public Refusal refusal() {
        return new Refusal(reason, String.valueOf(getMessage()));
    }
}

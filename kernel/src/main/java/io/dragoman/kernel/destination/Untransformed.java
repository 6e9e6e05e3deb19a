package io.dragoman.kernel.destination;

import io.dragoman.api.message.Message;
import io.dragoman.kernel.routing.Forward;

/**
 * A message that could not take a route, for its transformer failed or is missing. It is thrown out of the transformers,
 * and then noted in the plan.
 */
final class Untransformed extends Exception {
    private static final long serialVersionUID = 1;

    /** As it came to the route, but persistent if the route would have made it so. */
    final transient Message message;

    final transient Forward forward;
    final boolean missing;

    Untransformed(Message message, Forward forward, String cause, boolean missing) {
        super(cause, null, false, false);
        this.message = forward.assured(message);
        this.forward = forward;
        this.missing = missing;
    }

    String reason() {
        return forward.name() + ": " + getMessage();
    }
}

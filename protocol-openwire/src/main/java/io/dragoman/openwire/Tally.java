package io.dragoman.openwire;

import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Refusal;
import org.jspecify.annotations.Nullable;

/** Completes once all of several requests have, with the first refusal among them. */
final class Tally implements Completion {
    private final Completion whole;
    private int remaining;
    private @Nullable Refusal firstRefusal;

    /** There must be at least one request. */
    Tally(int requests, Completion whole) {
        this.remaining = requests;
        this.whole = whole;
    }

    @Override
    public void done(@Nullable Refusal refusal) {
        if (firstRefusal == null) {
            firstRefusal = refusal;
        }
        if (--remaining == 0) {
            whole.done(firstRefusal);
        }
    }
}

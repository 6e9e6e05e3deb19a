package io.dragoman.amqp;

import org.jspecify.annotations.Nullable;

/**
 * Counts the messages of a link, a session or a connection that the broker has not answered. A full queue holds them
 * back while a sync overtakes them, so a goodbye must wait for this count as well.
 */
final class Unanswered {
    private final @Nullable Unanswered whole;
    private int count;
    private @Nullable Runnable waiting;

    /** What this counts is also counted in the whole that it is part of. */
    Unanswered(@Nullable Unanswered whole) {
        this.whole = whole;
    }

    void add() {
        count++;
        if (whole != null) {
            whole.add();
        }
    }

    /** A part's goodbye goes on before the whole's, so that their answers keep that order. */
    void remove() {
        if (--count == 0 && waiting != null) {
            Runnable goodbye = waiting;
            waiting = null;
            goodbye.run();
        }
        if (whole != null) {
            whole.remove();
        }
    }

    /** Runs the one goodbye once all are answered; at once if they are. */
    void whenNone(Runnable goodbye) {
        if (count == 0) {
            goodbye.run();
        } else {
            waiting = goodbye;
        }
    }
}

package io.dragoman.kernel.feed;

import io.dragoman.kernel.backlog.Backlog;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.time.Timers;
import java.util.List;

/** Brings one feed's delayed messages to its dispatcher, which has passed over them, when their time comes. */
final class Delays extends Sweeper {
    private final Backlog backlog;
    private final Dispatcher dispatcher;
    private final Timers timers;

    Delays(Backlog backlog, Dispatcher dispatcher, Timers timers) {
        super(timers, 0);
        this.backlog = backlog;
        this.dispatcher = dispatcher;
        this.timers = timers;
    }

    @Override
    void sweep() {
        List<Entry> due = backlog.someDelayedUntil(timers.now());
        due.forEach(dispatcher::endDelay);
        if (due.isEmpty()) {
            rest(backlog.earliestEndOfDelay());
        } else {
            continueSoon();
        }
    }
}

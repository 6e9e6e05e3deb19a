package io.dragoman.kernel.feed;

import io.dragoman.kernel.time.Timers;
import org.jspecify.annotations.Nullable;

/** Visits the entries of one backlog whose time has come, with one timer for them all, so that they can stay packed. */
abstract class Sweeper {
    private final Timers timers;
    private final long slackMillis;
    private Timers.@Nullable Timer timer;
    private boolean sweeping;

    /** A sweep comes this long after the earliest time, and so gathers more. */
    Sweeper(Timers timers, long slackMillis) {
        this.timers = timers;
        this.slackMillis = slackMillis;
    }

    /** Handles some of what is due, and then or later calls {@link #continueSoon} or {@link #rest}. */
    abstract void sweep();

    /** Makes sure of a sweep at this time. */
    final void watch(long time) {
        long dueAt = Timers.plus(Math.max(time, timers.now()), slackMillis);
        if (!sweeping && dueAt != Timers.NEVER && (timer == null || dueAt < timer.dueAt())) {
            stop();
            timer = timers.at(dueAt, this::begin);
        }
    }

    final void stop() {
        if (timer != null) {
            timer.cancel();
            timer = null;
        }
    }

    final void continueSoon() {
        timer = timers.after(0, this::begin);
    }

    /** Nothing is due before this time. */
    final void rest(long nextTime) {
        sweeping = false;
        watch(nextTime);
    }

    private void begin() {
        timer = null;
        sweeping = true;
        sweep();
    }
}

package io.dragoman.kernel.time;

import java.util.Comparator;
import java.util.TreeSet;

/** The time of the current turn, and the tasks that wait for a later one. Confined to the kernel's thread. */
public final class Timers {
    /** What {@link #nextDue} is when nothing waits. */
    public static final long NEVER = Long.MAX_VALUE;

    private static final int MAX_TASKS_PER_TURN = 1000;

    private final TreeSet<Timer> waiting = new TreeSet<>(
            Comparator.<Timer>comparingLong(timer -> timer.dueAt).thenComparingLong(timer -> timer.sequence));
    private long now;
    private long lastSequence;

    public Timers(long now) {
        this.now = now;
    }

    /** When this turn began, in epoch milliseconds. */
    public long now() {
        return now;
    }

    /** Runs the task in a later turn, at this time or soon after. */
    public Timer at(long dueAt, Runnable task) {
        Timer timer = new Timer(dueAt, ++lastSequence, task);
        waiting.add(timer);
        return timer;
    }

    public Timer after(long delayMillis, Runnable task) {
        return at(plus(now, delayMillis), task);
    }

    /** Adds a delay that is not negative to a time, stopping at {@link #NEVER}. */
    public static long plus(long time, long delayMillis) {
        return delayMillis > NEVER - time ? NEVER : time + delayMillis;
    }

    /** Begins a turn, and runs what was set in earlier turns and is due. */
    public void advanceTo(long time) {
        now = time;
        long newest = lastSequence;
        for (int i = 0; i < MAX_TASKS_PER_TURN && nextDue() <= now && waiting.first().sequence <= newest; i++) {
            Timer due = waiting.first();
            waiting.remove(due);
            due.task.run();
        }
    }

    public long nextDue() {
        return waiting.isEmpty() ? NEVER : waiting.first().dueAt;
    }

    /** One waiting task. */
    public final class Timer {
        private final long dueAt;
        private final long sequence;
        private final Runnable task;

        private Timer(long dueAt, long sequence, Runnable task) {
            this.dueAt = dueAt;
            this.sequence = sequence;
            this.task = task;
        }

        public long dueAt() {
            return dueAt;
        }

        /** Has no effect if the task has run. */
        public void cancel() {
            waiting.remove(this);
        }
    }
}

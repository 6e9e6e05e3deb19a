package io.dragoman.kernel;

import java.util.concurrent.Executor;

/** The one thread that a kernel runs on, and its clock. A task never runs inside the call that submits it. */
public interface Scheduler extends Executor {
    /** Tells the time, and runs nothing: for a kernel that is only looked at. */
    Scheduler STOPPED = new Scheduler() {
        @Override
        public long now() {
            return System.currentTimeMillis();
        }

        @Override
        public void execute(Runnable task) {}

        @Override
        public void schedule(Runnable task, long delayMillis) {}
    };

    /** The time, in epoch milliseconds. */
    long now();

    /** Runs the task on this thread after the delay. */
    void schedule(Runnable task, long delayMillis);
}

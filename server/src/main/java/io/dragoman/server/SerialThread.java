package io.dragoman.server;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A thread that is started by its first task, and runs its tasks in order. Unlike the JDK's executors it takes all that
 * waits under one lock, and can be awaited until the thread itself has ended. Any thread may use it.
 */
final class SerialThread implements Executor {
    /** How long a program's code may hold up a close before it is interrupted, and again before it is left behind. */
    static final long PATIENCE_MILLIS = 5000;

    private static final Logger LOG = LoggerFactory.getLogger(Dragoman.class);

    private final String name;
    private List<Runnable> waiting = new ArrayList<>();
    private volatile @Nullable Thread thread;
    private boolean finishing;

    SerialThread(String name) {
        this.name = name;
    }

    /** A task that comes too late is dropped. */
    @Override
    public void execute(Runnable task) {
        offer(task);
    }

    /** Says whether the task will run, as it does unless {@link #stop} came first. */
    synchronized boolean offer(Runnable task) {
        if (finishing) {
            return false;
        }
        if (thread == null) {
            Thread started = new Thread(this::work, name);
            thread = started;
            started.start();
        }
        waiting.add(task);
        if (waiting.size() == 1) {
            notifyAll();
        }
        return true;
    }

    boolean isCurrent() {
        return Thread.currentThread().equals(thread);
    }

    /** The thread ends after the tasks so far. */
    synchronized void stop() {
        finishing = true;
        notifyAll();
    }

    /** Stops, and waits a while for the thread to end, unless the caller is that thread. Says whether it is not held up. */
    boolean awaitEnd() {
        stop();
        Thread own = thread;
        if (own == null || isCurrent()) {
            return true;
        }
        long deadlineNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(PATIENCE_MILLIS);
        boolean interrupted = false;
        while (own.isAlive() && deadlineNanos - System.nanoTime() > 0) {
            try {
                TimeUnit.NANOSECONDS.timedJoin(own, deadlineNanos - System.nanoTime());
            } catch (InterruptedException meanwhile) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return !own.isAlive();
    }

    /** As {@link #awaitEnd}, and then interrupts a task that has not returned. */
    void finish() {
        if (!awaitEnd()) {
            interruptAndAwaitEnd();
        }
    }

    void interruptAndAwaitEnd() {
        Thread own = thread;
        if (own != null) {
            own.interrupt();
        }
        if (!awaitEnd()) {
            LOG.warn("The thread {} runs a callback that does not return, and is left behind", name);
        }
    }

    private void work() {
        for (List<Runnable> batch = next(); !batch.isEmpty(); batch = next()) {
            for (Runnable task : batch) {
                try {
                    task.run();
                } catch (RuntimeException | Error fault) {
                    LOG.error("A callback on the thread {} failed", name, fault);
                }
                Thread.interrupted(); // What one task leaves must not hit the next.
            }
        }
    }

    private synchronized List<Runnable> next() {
        while (waiting.isEmpty() && !finishing) {
            try {
                wait();
            } catch (InterruptedException leftByTask) {
                // Only stop() ends this thread, since the tasks to come are owed a run.
            }
        }
        List<Runnable> batch = waiting;
        waiting = new ArrayList<>();
        return batch;
    }
}

package io.dragoman.interop.cluster;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.CountDownLatch;

/** A client's thread. It connects again after any failure, until it is told to stop. */
final class Worker {
    // The load is paced so that it leaves the nodes some of a small machine.
    private static final long PACE_MILLIS = 20;
    private static final long RECONNECT_MILLIS = 100;

    private final Thread thread;
    private final CountDownLatch stop = new CountDownLatch(1);
    private volatile String latestFailure = "none";
    private volatile int failures;

    /** The life of one connection. */
    interface Visit {
        void run(Worker worker) throws Exception;
    }

    Worker(String name, Visit visit) {
        thread = new Thread(() -> keepVisiting(visit), name);
        thread.setDaemon(true);
    }

    Worker start() {
        thread.start();
        return this;
    }

    boolean goesOn() {
        return stop.getCount() > 0;
    }

    /** For a sender, between its batches. */
    boolean goesOnAfterRest() throws InterruptedException {
        return !stop.await(PACE_MILLIS, MILLISECONDS);
    }

    /** It finishes what it is doing first. */
    void stop() {
        stop.countDown();
    }

    boolean hasStopped() {
        return !thread.isAlive();
    }

    @Override
    public String toString() {
        return "%s failed %d times, last with: %s".formatted(thread.getName(), failures, latestFailure);
    }

    private void keepVisiting(Visit visit) {
        try {
            do {
                visitOnce(visit);
            } while (!stop.await(RECONNECT_MILLIS, MILLISECONDS));
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void visitOnce(Visit visit) {
        try {
            visit.run(this);
        } catch (Exception | AssertionError failure) {
            latestFailure = failure.toString().replaceAll("\\s+", " ");
            failures++;
        }
    }
}

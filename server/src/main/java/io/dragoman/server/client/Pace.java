package io.dragoman.server.client;

import java.io.InterruptedIOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Hands out the times at which messages are due, to any number of threads. */
final class Pace {
    /** More than a thread oversleeps, which would otherwise lower the rate. */
    private static final long CATCH_UP_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final long intervalNanos;
    private final AtomicLong nextNanos = new AtomicLong(System.nanoTime());

    /** @param perSecond zero for no limit */
    Pace(double perSecond) {
        intervalNanos = perSecond == 0 ? 0 : Math.max(1, Math.round(1e9 / perSecond));
    }

    boolean isLimited() {
        return intervalNanos > 0;
    }

    long intervalMillis() {
        return TimeUnit.NANOSECONDS.toMillis(intervalNanos);
    }

    /** Keeps to the timetable however late it is, so that a stall shows in the latency of all that it held up. */
    long nextOnSchedule() {
        return nextNanos.getAndAdd(intervalNanos);
    }

    /** Saves up nothing while there is no work, so that no burst follows. */
    long nextFromNow() {
        long earliest = System.nanoTime() - CATCH_UP_NANOS;
        return nextNanos.updateAndGet(next -> Math.max(next, earliest) + intervalNanos) - intervalNanos;
    }

    static void sleepUntil(long dueNanos) throws InterruptedIOException {
        for (long left = dueNanos - System.nanoTime(); left > 0; left = dueNanos - System.nanoTime()) {
            LockSupport.parkNanos(left);
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptedIOException();
            }
        }
    }
}

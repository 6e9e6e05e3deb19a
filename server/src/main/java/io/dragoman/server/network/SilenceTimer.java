package io.dragoman.server.network;

import io.netty.util.concurrent.EventExecutor;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs an action each time that nothing has happened for a while. Activity only notes the time, so a busy connection
 * does not reschedule for each message. Confined to its event loop.
 */
final class SilenceTimer implements Runnable {
    private final EventExecutor loop;
    private final long limitNanos;
    private final Runnable action;
    private long lastActivityNanos;
    private @Nullable Future<?> check;

    private SilenceTimer(EventExecutor loop, long limitNanos, Runnable action) {
        this.loop = loop;
        this.limitNanos = limitNanos;
        this.action = action;
    }

    /** Starts a timer, or returns null for a limit of zero, which means none. */
    static @Nullable SilenceTimer start(EventExecutor loop, Duration limit, Runnable action) {
        if (limit.isZero() || limit.isNegative()) {
            return null;
        }
        SilenceTimer timer = new SilenceTimer(loop, TimeUnit.NANOSECONDS.convert(limit), action);
        timer.noteActivity();
        timer.checkAfter(timer.limitNanos);
        return timer;
    }

    void noteActivity() {
        lastActivityNanos = loop.ticker().nanoTime();
    }

    void cancel() {
        if (check != null) {
            check.cancel(false);
        }
    }

    @Override
    public void run() {
        long silentNanos = loop.ticker().nanoTime() - lastActivityNanos;
        if (silentNanos < limitNanos) {
            checkAfter(limitNanos - silentNanos);
        } else {
            checkAfter(limitNanos); // First, so that the action can cancel it.
            action.run();
        }
    }

    private void checkAfter(long delayNanos) {
        check = loop.schedule(this, delayNanos, TimeUnit.NANOSECONDS);
    }
}

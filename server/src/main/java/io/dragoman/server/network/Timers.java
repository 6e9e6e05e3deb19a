package io.dragoman.server.network;

import io.netty.util.concurrent.EventExecutor;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One connection's clocks: a deadline, and a limit on silence in each direction. Confined to its event loop. */
final class Timers {
    private final EventExecutor loop;
    private @Nullable Future<?> deadline;
    private @Nullable SilenceTimer input;
    private @Nullable SilenceTimer output;

    Timers(EventExecutor loop) {
        this.loop = loop;
    }

    /** Replaces the deadline. */
    void setDeadline(Duration delay, Runnable action) {
        cancelDeadline();
        deadline = loop.schedule(action, delay.toNanos(), TimeUnit.NANOSECONDS);
    }

    void cancelDeadline() {
        if (deadline != null) {
            deadline.cancel(false);
            deadline = null;
        }
    }

    void onInputSilence(Duration limit, Runnable action) {
        cancel(input);
        input = SilenceTimer.start(loop, limit, action);
    }

    void onOutputSilence(Duration limit, Runnable action) {
        cancel(output);
        output = SilenceTimer.start(loop, limit, action);
    }

    void noteInput() {
        if (input != null) {
            input.noteActivity();
        }
    }

    void noteOutput() {
        if (output != null) {
            output.noteActivity();
        }
    }

    void cancelAll() {
        cancelDeadline();
        cancel(input);
        cancel(output);
        input = null;
        output = null;
    }

    private static void cancel(@Nullable SilenceTimer timer) {
        if (timer != null) {
            timer.cancel();
        }
    }
}

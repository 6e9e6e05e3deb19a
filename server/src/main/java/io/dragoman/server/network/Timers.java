package io.dragoman.server.network;

import io.netty.util.concurrent.EventExecutor;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One connection's clocks: a deadline, and a limit on silence in each direction.
 *
 * <p>A browser runs the timers of a hidden page once a minute, so that page's heartbeats come late, but it answers a
 * WebSocket ping at once. A browser's silence is therefore measured twice. Without any sign of life, the limit is the
 * protocol's, so a lost network is noticed as soon as over TCP. With pongs alone it is {@link #HIDDEN_PAGE_GRACE}
 * longer, and no more, because a browser also answers for a page that hangs.
 *
 * <p>Threading: confined to the connection's event loop.
 */
final class Timers {
    /** The minute by which a hidden page's timer may be late, and a margin. */
    static final Duration HIDDEN_PAGE_GRACE = Duration.ofSeconds(75);

    private final EventExecutor loop;
    private @Nullable Future<?> deadline;
    private @Nullable SilenceTimer input;
    private @Nullable SilenceTimer output;
    private @Nullable Runnable pingBrowser;
    private @Nullable SilenceTimer nextPing;
    private @Nullable SilenceTimer signOfLife;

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

    /** The client may be a web page, whose browser this asks for a sign of life. */
    void allowForHiddenPage(Runnable ping) {
        pingBrowser = ping;
    }

    /** The action is told how long the silence has lasted. */
    void onInputSilence(Duration limit, Consumer<Duration> action) {
        cancelInputTimers();
        if (pingBrowser == null || limit.isZero() || limit.isNegative()) {
            input = SilenceTimer.start(loop, limit, () -> action.accept(limit));
        } else {
            Duration extended = limit.plus(HIDDEN_PAGE_GRACE);
            input = SilenceTimer.start(loop, extended, () -> action.accept(extended));
            signOfLife = SilenceTimer.start(loop, limit, () -> action.accept(limit));
            nextPing = SilenceTimer.start(loop, limit.dividedBy(2), pingBrowser);
        }
    }

    void onOutputSilence(Duration limit, Runnable action) {
        cancel(output);
        output = SilenceTimer.start(loop, limit, action);
    }

    /** Bytes of the protocol itself have arrived. */
    void noteInput() {
        note(input);
        noteSignOfLife();
    }

    /** Something has arrived, if only a pong. */
    void noteSignOfLife() {
        note(signOfLife);
        note(nextPing);
    }

    void noteOutput() {
        note(output);
    }

    void cancelAll() {
        cancelDeadline();
        cancelInputTimers();
        cancel(output);
        output = null;
    }

    private void cancelInputTimers() {
        cancel(input);
        cancel(signOfLife);
        cancel(nextPing);
        input = null;
        signOfLife = null;
        nextPing = null;
    }

    private static void note(@Nullable SilenceTimer timer) {
        if (timer != null) {
            timer.noteActivity();
        }
    }

    private static void cancel(@Nullable SilenceTimer timer) {
        if (timer != null) {
            timer.cancel();
        }
    }
}

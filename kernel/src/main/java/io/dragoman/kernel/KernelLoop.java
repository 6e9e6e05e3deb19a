package io.dragoman.kernel;

import static java.util.Objects.requireNonNull;

import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.session.Sessions;
import io.dragoman.kernel.session.Turns;
import io.dragoman.kernel.time.Timers;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs the kernel in turns. A turn reads the clock, runs the timers that are due and one task, then dispatches, commits
 * what was written and sends the answers.
 *
 * <p>Anything thrown in a turn may have left the state half changed, so it stops the kernel before that is stored.
 */
final class KernelLoop implements Turns {
    // The clock may be set while a timer waits, so the wait is never long.
    private static final long MAX_SLEEP_MILLIS = 1000;

    private final Scheduler scheduler;
    private final Consumer<Throwable> onFailure;
    private final CompletableFuture<@Nullable Void> stopped = new CompletableFuture<>();
    private @Nullable Facilities facilities;
    private @Nullable Sessions sessions;
    private long alarmAt = Timers.NEVER;

    KernelLoop(Scheduler scheduler, Consumer<Throwable> onFailure) {
        this.scheduler = scheduler;
        this.onFailure = onFailure;
    }

    /** Takes the first turn, which stores what recovery changed. */
    void start(Facilities kernelFacilities, Sessions kernelSessions) {
        facilities = kernelFacilities;
        sessions = kernelSessions;
        execute(() -> {});
    }

    /** Completes when no more turns will be taken. */
    CompletableFuture<@Nullable Void> stopped() {
        return stopped;
    }

    /** It may be called from any thread. */
    void fail(Throwable problem) {
        if (stopped.complete(null)) {
            onFailure.accept(problem);
        }
    }

    @Override
    public void execute(Runnable task) {
        if (!stopped.isDone()) {
            scheduler.execute(() -> turn(task));
        }
    }

    @Override
    public void betweenRequests() {
        Facilities parts = requireNonNull(facilities);
        if (parts.storage().isStrained()) {
            dispatchAndCommit(parts);
        }
    }

    private void turn(Runnable task) {
        if (stopped.isDone()) {
            return;
        }
        try {
            Facilities parts = requireNonNull(facilities);
            parts.timers().advanceTo(scheduler.now());
            task.run();
            if (!stopped.isDone()) {
                dispatchAndCommit(parts);
                requireNonNull(sessions).sendAnswers();
                setAlarm(parts.timers());
            }
        } catch (RuntimeException | Error problem) {
            fail(problem);
        }
    }

    // Dispatch comes first: a message that is handed out now need not be read back from the disk.
    private static void dispatchAndCommit(Facilities parts) {
        do {
            while (parts.agenda().runNext()) {
                if (parts.storage().isStrained()) {
                    parts.storage().flush();
                }
            }
            parts.storage().flush();
        } while (!parts.agenda().isEmpty());
    }

    private void setAlarm(Timers timers) {
        if (timers.nextDue() == Timers.NEVER) {
            return;
        }
        long dueAt = Math.min(timers.nextDue(), timers.now() + MAX_SLEEP_MILLIS);
        if (dueAt < alarmAt) {
            alarmAt = dueAt;
            Runnable ring = () -> alarmAt = alarmAt == dueAt ? Timers.NEVER : alarmAt;
            scheduler.schedule(() -> turn(ring), Math.max(0, dueAt - timers.now()));
        }
    }
}

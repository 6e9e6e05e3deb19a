package io.dragoman.kernel.journal;

import io.dragoman.api.store.StoreUnavailableException;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * One thread's work on the stores, done in order. A job that finds a store unavailable waits at the front, and is
 * done again from its start when the {@link Outages} say so. Any other failure ends them all.
 */
final class DiskQueue {
    /** It must be safe to repeat. */
    interface Job {
        void run() throws IOException;
    }

    private final Executor thread;
    private final String attempt;
    private final Outages outages;
    private final Consumer<Throwable> onFailure;
    private final Queue<Job> waiting = new ConcurrentLinkedQueue<>();

    // Confined to the thread.
    private boolean stalled;
    private boolean failed;

    /** The attempt says what could not be done, should one fail. */
    DiskQueue(Executor thread, String attempt, Outages outages, Consumer<Throwable> onFailure) {
        this.thread = thread;
        this.attempt = attempt;
        this.outages = outages;
        this.onFailure = onFailure;
    }

    /** It may be called from any thread. */
    void add(Job job) {
        waiting.add(job);
        thread.execute(() -> stalled = stalled || !runFirst());
    }

    /** Tries again after an outage. */
    void resume() {
        thread.execute(() -> {
            stalled = false;
            for (int left = waiting.size(); left > 0 && !stalled; left--) {
                stalled = !runFirst();
            }
            if (!stalled) {
                outages.ended(this);
            }
        });
    }

    private boolean runFirst() {
        Job first = waiting.peek();
        if (first == null || failed) {
            return !failed;
        }
        try {
            first.run();
            waiting.remove();
            return true;
        } catch (StoreUnavailableException e) {
            outages.began(this, e);
        } catch (IOException e) {
            fail(new StoreException(attempt, e));
        } catch (RuntimeException | Error e) {
            fail(e);
        }
        return false;
    }

    private void fail(Throwable problem) {
        failed = true;
        onFailure.accept(problem);
    }
}

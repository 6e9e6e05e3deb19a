package io.dragoman.kernel.journal;

import io.dragoman.api.store.StoreUnavailableException;
import io.dragoman.kernel.time.Timers;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Waits for stores that are unavailable, and has their work tried again. It hears from any thread. */
final class Outages {
    private static final Logger LOG = LoggerFactory.getLogger(Outages.class);
    private static final long RETRY_MILLIS = 250;

    private final Executor kernel;
    private final Timers timers;
    private final Set<DiskQueue> stalled = new HashSet<>();
    private volatile @Nullable String cause;
    private boolean patient = true;

    Outages(Executor kernel, Timers timers) {
        this.kernel = kernel;
        this.timers = timers;
    }

    /** Why a store is unavailable, or null if none is. */
    @Nullable
    String cause() {
        return cause;
    }

    /** From now on an outage is a failure. Call it on the kernel's thread. */
    void stopWaiting() {
        patient = false;
    }

    void began(DiskQueue queue, StoreUnavailableException problem) {
        kernel.execute(() -> {
            if (!patient) {
                throw new StoreException("what was not yet confirmed cannot be stored", problem);
            }
            if (stalled.isEmpty()) {
                LOG.warn("The store is unavailable, and what needs it waits: {}", problem.getMessage());
            }
            stalled.add(queue);
            cause = String.valueOf(problem.getMessage());
            timers.after(RETRY_MILLIS, queue::resume);
        });
    }

    void ended(DiskQueue queue) {
        kernel.execute(() -> {
            if (stalled.remove(queue) && stalled.isEmpty()) {
                LOG.info("The store is available again");
                cause = null;
            }
        });
    }
}

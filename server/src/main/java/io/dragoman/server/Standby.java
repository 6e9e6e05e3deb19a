package io.dragoman.server;

import io.dragoman.api.store.StoreUnavailableException;
import io.dragoman.kernel.journal.StoreException;
import io.dragoman.kernel.journal.Volumes;
import io.dragoman.server.storage.Stores;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A broker's wait, on its starting thread, for a store that another has. It has no port open meanwhile. */
final class Standby {
    private static final Logger LOG = LoggerFactory.getLogger(Standby.class);
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(400);

    private final Stores stores;
    private boolean unavailable;

    private Standby(Stores stores) {
        this.stores = stores;
    }

    /**
     * Takes the stores, at once or after a wait.
     *
     * @param keepWaiting as in {@link Dragoman.Builder#standBy}; with none, a store in use is refused
     */
    static Volumes acquire(Stores stores, @Nullable Predicate<String> keepWaiting) {
        Optional<Volumes> free = stores.tryAcquire();
        if (free.isPresent()) {
            return free.get();
        }
        if (keepWaiting == null) {
            throw new StoreException(
                    stores.place() + " is locked by another broker. Stop that one, or start this one as a standby");
        }
        return new Standby(stores).await(keepWaiting);
    }

    private Volumes await(Predicate<String> keepWaiting) {
        while (keepWaiting.test(stores.place())) {
            // Neither a file's lock nor a database's lease can be awaited, only tried.
            LockSupport.parkNanos(POLL_NANOS);
            if (Thread.currentThread().isInterrupted()) {
                break;
            }
            Optional<Volumes> volumes = tryAgain();
            if (volumes.isPresent()) {
                LOG.info("Taking over {}", volumes.get().main().describe(""));
                return volumes.get();
            }
        }
        throw new CancellationException("the standby was stopped");
    }

    private Optional<Volumes> tryAgain() {
        try {
            Optional<Volumes> volumes = stores.tryAcquire();
            unavailable = false;
            return volumes;
        } catch (StoreException problem) {
            if (!(problem.getCause() instanceof StoreUnavailableException outage)) {
                throw problem;
            }
            if (!unavailable) {
                LOG.warn("The store is unavailable, and this standby goes on waiting: {}", outage.getMessage());
            }
            unavailable = true;
            return Optional.empty();
        }
    }
}

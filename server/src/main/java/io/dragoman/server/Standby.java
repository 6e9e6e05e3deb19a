package io.dragoman.server;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.dragoman.api.store.StoreUnavailableException;
import io.dragoman.kernel.journal.StoreException;
import io.dragoman.kernel.journal.Volumes;
import io.dragoman.server.storage.Stores;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A broker's wait for a store that another has. It has no port open meanwhile. See {@link Dragoman.Builder#standBy}. */
public final class Standby {
    private static final Logger LOG = LoggerFactory.getLogger(Standby.class);
    private static final long POLL_MILLIS = 400;

    private final Stores stores;
    private final CountDownLatch cancelled = new CountDownLatch(1);
    private final CompletableFuture<Void> over = new CompletableFuture<>();
    private final Thread waiter = Thread.currentThread();
    private boolean unavailable;

    private Standby(Stores stores) {
        this.stores = stores;
    }

    /**
     * Takes the stores, at once or after a wait.
     *
     * @param listener hears that the wait begins; with none, a store in use is refused
     * @param onCancel undoes the start so far, before {@link #cancel} returns
     */
    static Volumes acquire(Stores stores, @Nullable Consumer<Standby> listener, Runnable onCancel) {
        Optional<Volumes> free = stores.tryAcquire();
        if (free.isPresent()) {
            return free.get();
        }
        if (listener == null) {
            throw new StoreException(
                    stores.place() + " is locked by another broker. Stop that one, or start this one as a standby");
        }
        Standby standby = new Standby(stores);
        try {
            listener.accept(standby);
            return standby.await();
        } catch (CancellationException stopped) {
            onCancel.run();
            throw stopped;
        } finally {
            standby.over.complete(null);
        }
    }

    /** What it waits for, such as {@code the data folder /var/lib/dragoman}. */
    public String place() {
        return stores.place();
    }

    /**
     * Ends the wait, so that {@link Dragoman.Builder#start} throws {@link CancellationException}, and returns when it has
     * ended. Once the store is taken over it has no effect. Any thread may call it.
     */
    public void cancel() {
        cancelled.countDown();
        if (!waiter.equals(Thread.currentThread())) {
            over.join();
        }
    }

    private Volumes await() {
        try {
            while (!cancelled.await(POLL_MILLIS, MILLISECONDS)) {
                Optional<Volumes> volumes = tryAgain();
                if (volumes.isPresent()) {
                    LOG.info("Taking over {}", volumes.get().main().describe(""));
                    return volumes.get();
                }
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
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

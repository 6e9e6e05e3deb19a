package io.dragoman.server.storage;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.dragoman.kernel.journal.StoreException;
import io.dragoman.kernel.journal.Volumes;
import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;

/**
 * Notices, on a thread of its own, that another broker has taken the store. Writes would fail anyway, but a broker with
 * nothing to write would keep its clients from the one that has taken over.
 */
public final class StoreWatch implements AutoCloseable {
    private static final long INTERVAL_MILLIS = 500;

    private final CountDownLatch closed = new CountDownLatch(1);

    /** Borrows the volumes until it is closed. The listener hears at most once. */
    public static StoreWatch start(Volumes volumes, Consumer<Throwable> onLoss) {
        StoreWatch watch = new StoreWatch();
        Thread thread = new Thread(() -> watch.run(volumes, onLoss), "dragoman-store-watch");
        thread.setDaemon(true);
        thread.start();
        return watch;
    }

    private StoreWatch() {}

    @Override
    public void close() {
        closed.countDown();
    }

    private void run(Volumes volumes, Consumer<Throwable> onLoss) {
        try {
            while (!closed.await(INTERVAL_MILLIS, MILLISECONDS)) {
                for (String name : volumes.names()) {
                    volumes.named(name).requireHeld();
                }
            }
        } catch (IOException lost) {
            if (closed.getCount() > 0) {
                onLoss.accept(new StoreException("the store can no longer be used", lost));
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }
}

package io.dragoman.kernel;

import io.dragoman.kernel.backlog.Storage;
import io.dragoman.kernel.destination.Destinations;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.journal.Catalog;
import io.dragoman.kernel.journal.Disk;
import io.dragoman.kernel.journal.Journal;
import io.dragoman.kernel.journal.JournalThreads;
import io.dragoman.kernel.journal.LocalDisk;
import io.dragoman.kernel.journal.StoreException;
import io.dragoman.kernel.limit.Budget;
import io.dragoman.kernel.link.Shuttle;
import io.dragoman.kernel.policy.Policies;
import io.dragoman.kernel.session.Sessions;
import io.dragoman.kernel.time.Timers;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One broker's destinations, sessions and journal, all on one thread. This class only wires them and ends them. */
public final class Kernel implements AutoCloseable {
    private final KernelLoop loop;
    private final Journal journal;
    private final Budget budget;
    private final Destinations destinations;
    private final Sessions sessions;
    private final List<Executor> networkThreads = new CopyOnWriteArrayList<>();

    /** Recovers from the disk, on the calling thread. The journal takes over the disk and the threads. */
    Kernel(
            Disk disk,
            JournalThreads threads,
            RandomGenerator salts,
            KernelSettings settings,
            Scheduler scheduler,
            Consumer<Throwable> onFailure) {
        loop = new KernelLoop(scheduler, onFailure);
        journal = new Journal(disk, settings.segmentBytes(), threads, loop, loop::fail);
        budget = new Budget(settings.memoryBytes());
        Timers timers = new Timers(scheduler.now());
        Facilities facilities = Facilities.of(journal, timers, new Policies(settings.policies()), budget);
        Storage storage = facilities.storage();
        destinations = new Destinations(facilities, settings.routes());
        sessions = new Sessions(facilities, destinations);
        try {
            storage.replay();
            List<Catalog.Item> items = journal.catalog().items();
            destinations.recover(items);
            sessions.recover(items);
            storage.dropUnclaimed();
            journal.start(salts);
        } catch (RuntimeException problem) {
            journal.close();
            throw problem;
        }
        loop.start(facilities, sessions);
    }

    /**
     * Creates and locks the data folder, and recovers what it holds.
     *
     * @param onFailure hears, once and on any thread, the disk error or bug after which nothing more is answered
     * @throws StoreException if the folder is unwritable, locked, damaged or in a newer format
     */
    public static Kernel open(
            Path dataFolder, KernelSettings settings, Scheduler scheduler, Consumer<Throwable> onFailure) {
        Disk disk = LocalDisk.lock(dataFolder);
        return new Kernel(disk, JournalThreads.start(), new SplittableRandom(), settings, scheduler, onFailure);
    }

    /** Make one for each network thread. It must never run a task inside the call that submits it. */
    public Shuttle shuttle(Executor networkThread) {
        networkThreads.add(networkThread);
        return sessions.shuttle(networkThread, loop);
    }

    public Inspector inspector() {
        return new KernelInspector(destinations, sessions, journal, loop);
    }

    /**
     * Waits until all that was asked is on disk, and lets go of the data folder. Call it from another thread, while the
     * kernel's and the network's still run.
     */
    @Override
    public void close() {
        stop().join();
        journal.close();
    }

    /** For the kernel's thread alone. */
    Budget budget() {
        return budget;
    }

    /** Completes when the kernel has taken its last turn. */
    CompletableFuture<@Nullable Void> stop() {
        // Requests that are still with a network thread leave it before a task that is submitted now.
        CompletableFuture<?>[] departures = networkThreads.stream()
                .map(thread -> CompletableFuture.runAsync(() -> {}, thread))
                .toArray(CompletableFuture<?>[]::new);
        return CompletableFuture.allOf(departures).thenCompose(departed -> {
            loop.execute(() -> journal.finish(() -> loop.stopped().complete(null)));
            return loop.stopped();
        });
    }
}

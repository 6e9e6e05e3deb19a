package io.dragoman.kernel;

import io.dragoman.kernel.access.AccessPolicy;
import io.dragoman.kernel.destination.Destinations;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.journal.Catalog;
import io.dragoman.kernel.journal.Damage;
import io.dragoman.kernel.journal.Journal;
import io.dragoman.kernel.journal.JournalThreads;
import io.dragoman.kernel.journal.Progress;
import io.dragoman.kernel.journal.StoreException;
import io.dragoman.kernel.journal.Volumes;
import io.dragoman.kernel.limit.Budget;
import io.dragoman.kernel.link.Shuttle;
import io.dragoman.kernel.operator.Border;
import io.dragoman.kernel.operator.Desk;
import io.dragoman.kernel.operator.Inspector;
import io.dragoman.kernel.operator.Mailroom;
import io.dragoman.kernel.operator.Parts;
import io.dragoman.kernel.operator.StoreStatus;
import io.dragoman.kernel.policy.Policies;
import io.dragoman.kernel.policy.Policy;
import io.dragoman.kernel.routing.RouteTable;
import io.dragoman.kernel.session.Sessions;
import io.dragoman.kernel.time.Timers;
import io.dragoman.kernel.upkeep.Restore;
import java.util.List;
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
    private final Facilities facilities;
    private final Destinations destinations;
    private final Sessions sessions;
    private final List<Executor> networkThreads = new CopyOnWriteArrayList<>();

    /** Recovers, on the calling thread, and changes nothing. The journal takes over the volumes and the threads. */
    Kernel(
            Volumes volumes,
            JournalThreads threads,
            KernelSettings settings,
            Scheduler scheduler,
            Consumer<Throwable> onFailure,
            Progress progress) {
        loop = new KernelLoop(scheduler, onFailure);
        Timers timers = new Timers(scheduler.now());
        journal = new Journal(volumes, settings.journal(), threads, timers, loop, loop::fail);
        facilities = Facilities.of(journal, timers, new Policies(settings.policies()), new Budget(settings.heap()));
        destinations = new Destinations(facilities, settings.routes(), settings.share(), loop);
        sessions = new Sessions(facilities, destinations, settings.access(), settings.limits());
        closingIfItFails(() -> recover(volumes, progress));
    }

    /**
     * Takes over the volumes, also if it throws, and recovers what they hold.
     *
     * @param onFailure hears, once and on any thread, the disk error or bug after which nothing more is answered
     * @param progress hears of the recovery, in segments
     * @throws StoreException if a store is unwritable, damaged, in a newer format or encrypted with another key
     */
    public static Kernel open(
            Volumes volumes,
            KernelSettings settings,
            Scheduler scheduler,
            Consumer<Throwable> onFailure,
            Progress progress) {
        Kernel kernel = new Kernel(volumes, JournalThreads.start(), settings, scheduler, onFailure, progress);
        kernel.start(settings.journal().salts());
        return kernel;
    }

    /** Recovers as {@link #open} does, and says what there is. It borrows the volumes, and changes nothing. */
    public static StoreStatus survey(Volumes volumes, KernelSettings settings, int maxHoldings, Progress progress) {
        Kernel kernel = new Kernel(
                volumes.borrowed(), JournalThreads.CALLER, settings, Scheduler.STOPPED, problem -> {}, progress);
        try {
            return StoreStatus.of(kernel.facilities, maxHoldings);
        } finally {
            kernel.journal.close();
        }
    }

    /** Make one for each network thread. It must never run a task inside the call that submits it. */
    public Shuttle shuttle(Executor networkThread) {
        networkThreads.add(networkThread);
        return sessions.shuttle(networkThread, loop);
    }

    /** Replaces the users and rules before any later request, and ends what has lost its right. Any thread may call it. */
    public void enforce(AccessPolicy policy) {
        loop.execute(() -> sessions.enforce(policy));
    }

    public Inspector inspector() {
        return desk().inspector();
    }

    public Border border() {
        return desk().border();
    }

    public Parts parts() {
        return desk().parts();
    }

    public Mailroom mailroom() {
        return desk().mailroom();
    }

    /**
     * Replaces the routes and policies before any later request. It completes once the queues and subscriptions that exist
     * have taken them up, which they do some in each turn. Any thread may call it.
     */
    public CompletableFuture<@Nullable Void> reconfigure(RouteTable routes, List<Policy> policies) {
        return desk().reconfigure(routes, policies);
    }

    /**
     * Waits until all that it has carried out is on disk, and lets go of the stores. Call it from another thread, while the
     * kernel's and the network's still run.
     */
    @Override
    public void close() {
        stop().join();
        journal.close();
    }

    void start(RandomGenerator salts) {
        closingIfItFails(() -> journal.start(salts));
        loop.start(facilities, sessions);
    }

    /** For the kernel's thread alone. */
    Facilities facilities() {
        return facilities;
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

    private Desk desk() {
        return new Desk(loop, facilities, destinations, sessions);
    }

    private void recover(Volumes volumes, Progress progress) {
        try {
            facilities.storage().replay(Damage.REFUSE, progress);
            Restore.requireFinished(journal);
            List<Catalog.Item> items = journal.catalog().items();
            destinations.recover(items);
            sessions.recover(items);
            facilities.storage().dropUnclaimed();
        } catch (RuntimeException problem) {
            throw StoreException.senseless(volumes, problem);
        }
    }

    private void closingIfItFails(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException problem) {
            journal.close();
            throw problem;
        }
    }
}

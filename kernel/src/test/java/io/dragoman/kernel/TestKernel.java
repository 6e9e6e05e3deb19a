package io.dragoman.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.access.Identity;
import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.SessionOptions;
import io.dragoman.api.store.Store;
import io.dragoman.kernel.access.AccessPolicy;
import io.dragoman.kernel.journal.JournalSettings;
import io.dragoman.kernel.journal.JournalThreads;
import io.dragoman.kernel.journal.Progress;
import io.dragoman.kernel.journal.StoreException;
import io.dragoman.kernel.journal.Volumes;
import io.dragoman.kernel.limit.ClientLimits;
import io.dragoman.kernel.limit.HeapShare;
import io.dragoman.kernel.link.Shuttle;
import io.dragoman.kernel.operator.Border;
import io.dragoman.kernel.operator.Inspector;
import io.dragoman.kernel.operator.Mailroom;
import io.dragoman.kernel.partition.Share;
import io.dragoman.kernel.policy.Policy;
import io.dragoman.kernel.routing.Route;
import io.dragoman.kernel.routing.RouteTable;
import io.dragoman.kernel.store.FolderStore;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;

/** The real kernel and journal on a fake disk and clock, with every thread a queue of tasks that the test runs. */
final class TestKernel {
    final FakeDisk disk = new FakeDisk();
    /** The disks of further journals, by name. */
    final Map<String, FakeDisk> otherDisks = new TreeMap<>();

    final List<Throwable> failures = new ArrayList<>();
    final Random random;

    List<Route> routes = List.of();
    List<Policy> policies = List.of();
    AccessPolicy access = AccessPolicy.OPEN;
    ClientLimits limits = ClientLimits.DEFAULTS;
    Share share = Share.WHOLE;
    int segmentBytes = 64 << 10;
    long memoryBytes = 16 << 20;
    long syncIntervalMillis;
    long maxBytes = JournalSettings.UNLIMITED;
    SecretKey key;
    FakeDisk archive;

    /** While this is set, nothing reaches the disk. */
    boolean writerPaused;

    /** While this is set, nothing is read back. */
    boolean readerPaused;

    /** Unless this is set, a failure of the kernel fails the test at once. */
    boolean mayFail;

    private final Queue<Runnable> kernelTasks = new ArrayDeque<>();
    private final Queue<Runnable> networkTasks = new ArrayDeque<>();
    private final Queue<Runnable> writerTasks = new ArrayDeque<>();
    private final Queue<Runnable> readerTasks = new ArrayDeque<>();
    private final Queue<Runnable> keeperTasks = new ArrayDeque<>();
    private final Queue<Runnable> preparerTasks = new ArrayDeque<>();
    private final List<Queue<Runnable>> threads =
            List.of(networkTasks, kernelTasks, writerTasks, readerTasks, keeperTasks, preparerTasks);
    private final PriorityQueue<Alarm> alarms = new PriorityQueue<>(Comparator.comparingLong(Alarm::at));
    private long now = 1_800_000_000_000L;
    private Kernel kernel;
    private Shuttle shuttle;
    private int clients;

    TestKernel() {
        this(1);
    }

    TestKernel(long seed) {
        random = new Random(seed);
    }

    static Message.Builder message(String address, String text) {
        return Message.to(Address.parse(address)).body(Body.text(text)).persistent(true);
    }

    static Policy policy(String pattern) {
        return Policy.of(AddressPattern.parse(pattern));
    }

    static SecretKey key(int filling) {
        byte[] bytes = new byte[32];
        Arrays.fill(bytes, (byte) filling);
        return new SecretKeySpec(bytes, "AES");
    }

    TestKernel startWith(Policy... all) {
        policies = List.of(all);
        return start();
    }

    TestKernel start() {
        threads.forEach(Queue::clear);
        alarms.clear();
        failures.clear();
        writerPaused = false;
        readerPaused = false;
        kernel = new Kernel(
                volumes(),
                new JournalThreads(writerTasks::add, readerTasks::add, keeperTasks::add, () -> {}),
                settings(),
                new FakeScheduler(),
                failures::add,
                Progress.IGNORED);
        kernel.start(new Random(random.nextLong()));

        assertThat(readerTasks)
                .as("reads that could finish before the kernel has started")
                .isEmpty();
        shuttle = kernel.shuttle(networkTasks::add);
        runUntilIdle();
        return this;
    }

    /** The stores on its disks, as a process that starts now would have them. */
    Volumes volumes() {
        Map<String, Store> others = new TreeMap<>();
        otherDisks.forEach((name, other) -> others.put(name, storeOn(other, null)));
        return new Volumes(storeOn(disk, archive), others);
    }

    JournalSettings journalSettings() {
        return new JournalSettings(segmentBytes, syncIntervalMillis, maxBytes, key);
    }

    KernelSettings settings() {
        return new KernelSettings(
                RouteTable.of(routes),
                policies,
                journalSettings(),
                HeapShare.allOf(8 * memoryBytes),
                access,
                limits,
                share);
    }

    /** Adds a journal, whose disk is on the same machine. */
    FakeDisk addJournal(String name) {
        otherDisks.put(name, disk.another(name));
        return otherDisks.get(name);
    }

    /** Loses all that was not synced, or some of it, and starts again a second later. */
    TestKernel cutPowerAndRestart() {
        disk.cutPower(random);
        otherDisks.values().forEach(other -> other.cutPower(random));
        now += 1000;
        return start();
    }

    /** The same on a machine whose clock does not run without power. */
    TestKernel cutPowerAndRestartAt(long millis) {
        now = millis - 1000;
        return cutPowerAndRestart();
    }

    void stop() {
        CompletableFuture<?> stopped = kernel.stop();
        runUntilIdle();
        if (!stopped.isDone()) {
            advance(Duration.ofSeconds(1));
        }
        assertThat(stopped).isDone();
    }

    long pooledBytes() {
        return kernel.facilities().budget().pooledBytes();
    }

    boolean isTracing() {
        return kernel.facilities().tracer().isOn();
    }

    long now() {
        return now;
    }

    TestClient connect() {
        return connect(SessionOptions.of("test", "client-" + ++clients, SessionOptions.Claim.NONE));
    }

    /** Connects with a session that is kept for an hour. */
    TestClient resume(String clientId) {
        return connect(kept(clientId, 100));
    }

    static SessionOptions kept(String clientId, int window) {
        return SessionOptions.of("test", clientId, SessionOptions.Claim.TAKE_OVER)
                .withResume(true)
                .withExpiry(Duration.ofHours(1))
                .withWindow(window);
    }

    void enforce(AccessPolicy policy) {
        access = policy;
        kernel.enforce(policy);
        runUntilIdle();
    }

    TestClient connect(SessionOptions options) {
        return connect(Identity.ANONYMOUS, options);
    }

    TestClient connect(Identity identity, SessionOptions options) {
        return connect(identity, options, 0);
    }

    TestClient connect(Identity identity, SessionOptions options, long follows) {
        TestClient client = new TestClient(this, shuttle, identity, options, follows);
        runUntilIdle();
        return client;
    }

    /** Accepts everything that waits in a queue, and returns the texts. */
    List<String> drain(String queue) {
        TestClient client = connect();
        List<String> texts = client.consume(queue).acceptAll();
        client.close();
        return texts;
    }

    Border border() {
        return kernel.border();
    }

    /** Sets the clock, as another machine would have it. */
    void skewClock(Duration by) {
        now += by.toMillis();
    }

    Mailroom mailroom() {
        return kernel.mailroom();
    }

    void reconfigure(List<Route> newRoutes, Policy... newPolicies) {
        routes = newRoutes;
        policies = List.of(newPolicies);
        await(kernel.reconfigure(RouteTable.of(routes), policies));
    }

    Inspector inspector() {
        return kernel.inspector();
    }

    Inspector.QueueStatus queue(String name) {
        return await(inspector().queue(name)).orElseThrow();
    }

    Inspector.TopicStatus topic(String name) {
        return await(inspector().topic(name)).orElseThrow();
    }

    <T> T await(CompletableFuture<T> answer) {
        runUntilIdle();
        assertThat(answer).isDone();
        return answer.join();
    }

    void advance(Duration duration) {
        long end = now + duration.toMillis();
        runUntilIdle();
        while (!alarms.isEmpty() && alarms.peek().at() <= end) {
            now = Math.max(now, alarms.peek().at());
            runUntilIdle();
        }
        now = end;
    }

    void runUntilIdle() {
        boolean ran = true;
        while (ran) {
            ran = false;
            for (Queue<Runnable> thread : threads) {
                ran |= step(thread);
            }
        }
    }

    /** Lets the kernel act on the requests made so far, and leaves its answers on their way. */
    void stepNetworkThenKernel() {
        step(networkTasks);
        step(kernelTasks);
    }

    /** Runs a few tasks, on threads picked at random. */
    void runSome(int steps) {
        for (int i = 0; i < steps; i++) {
            step(threads.get(random.nextInt(threads.size())));
        }
    }

    private Store storeOn(FakeDisk folder, FakeDisk archiveFolder) {
        int bytes = journalSettings().segmentBytesFor(1 + otherDisks.size());
        FolderStore store = new FolderStore(folder, bytes, archiveFolder, preparerTasks::add, () -> {});
        try {
            store.syncWhatWasLeft();
        } catch (IOException e) {
            throw new StoreException("cannot take the store over", e);
        }
        return store;
    }

    private boolean step(Queue<Runnable> thread) {
        while (!alarms.isEmpty() && alarms.peek().at() <= now) {
            kernelTasks.add(alarms.remove().task());
        }
        if (thread.isEmpty() || (thread == writerTasks && writerPaused) || (thread == readerTasks && readerPaused)) {
            return false;
        }
        thread.remove().run();
        if (!mayFail && !failures.isEmpty()) {
            throw new AssertionError("the kernel failed", failures.get(0));
        }
        return true;
    }

    private record Alarm(long at, Runnable task) {}

    private final class FakeScheduler implements Scheduler {
        @Override
        public long now() {
            return now;
        }

        @Override
        public void execute(Runnable task) {
            kernelTasks.add(task);
        }

        @Override
        public void schedule(Runnable task, long delayMillis) {
            alarms.add(new Alarm(now + delayMillis, task));
        }
    }
}

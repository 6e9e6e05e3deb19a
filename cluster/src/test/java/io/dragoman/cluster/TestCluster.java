package io.dragoman.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.access.Identity;
import io.dragoman.api.message.Address;
import io.dragoman.api.session.SessionOptions;
import io.dragoman.cluster.operations.Profile;
import io.dragoman.cluster.roster.Lead;
import io.dragoman.cluster.roster.Roster;
import io.dragoman.kernel.KernelSettings;
import io.dragoman.kernel.Scheduler;
import io.dragoman.kernel.journal.JournalSettings;
import io.dragoman.kernel.limit.HeapShare;
import io.dragoman.kernel.link.Shuttle;
import io.dragoman.kernel.partition.Partitioning;
import io.dragoman.kernel.policy.Policy;
import io.dragoman.kernel.routing.Route;
import io.dragoman.kernel.routing.RouteTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.crypto.SecretKey;
import org.awaitility.Awaitility;

/** Real nodes in this process, on loopback, each with a thread of its own for its kernels and clients. */
final class TestCluster implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(60);

    final List<Throwable> failures = new CopyOnWriteArrayList<>();
    final Partitioning partitioning;
    List<Route> routes = List.of();
    List<Policy> policies = List.of();
    SecretKey storeKey;
    Duration rebalanceDelay = Duration.ofHours(1);
    Function<String, ClusterSettings.Certificates> certificates = node -> null;

    private final Path folder;
    private final int replicas;
    private final Map<String, InetSocketAddress> members = new TreeMap<>();
    private final Map<String, Running> running = new ConcurrentHashMap<>();

    private record Running(Node node, ScheduledExecutorService thread, Shuttle shuttle) {}

    TestCluster(Path folder, int partitions, int replicas, String... founders) {
        this.folder = folder;
        this.replicas = replicas;
        partitioning = new Partitioning(partitions, 1);
        Stream.of(founders).forEach(this::address);
    }

    /** Gives a node a port if it has none, and lists it among the members of those that start from now on. */
    InetSocketAddress address(String name) {
        return members.computeIfAbsent(name, unused -> {
            try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                return new InetSocketAddress("127.0.0.1", free.getLocalPort());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    TestCluster startAll() throws IOException {
        for (String name : members.keySet()) {
            start(name);
        }
        return awaitCalm();
    }

    ClusterSettings settings(String name) {
        return new ClusterSettings(
                name,
                Map.copyOf(members),
                address(name),
                partitioning.count(),
                replicas,
                1,
                rebalanceDelay,
                certificates.apply(name),
                new Profile(null, Map.of()));
    }

    Path data(String name) {
        return folder.resolve(name);
    }

    void start(String name) throws IOException {
        start(settings(name), data(name));
    }

    void start(ClusterSettings settings, Path data) throws IOException {
        ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
        Executor reporting = task -> thread.execute(() -> {
            try {
                task.run();
            } catch (RuntimeException | AssertionError problem) {
                failures.add(problem);
            }
        });
        Scheduler scheduler = new Scheduler() {
            @Override
            public long now() {
                return System.currentTimeMillis();
            }

            @Override
            public void execute(Runnable task) {
                reporting.execute(task);
            }

            @Override
            public void schedule(Runnable task, long delayMillis) {
                thread.schedule(task, delayMillis, TimeUnit.MILLISECONDS);
            }
        };
        KernelSettings kernels = new KernelSettings(
                RouteTable.of(routes),
                policies,
                new JournalSettings(4 << 20, 0, JournalSettings.UNLIMITED, storeKey),
                HeapShare.allOf(512 << 20));
        try {
            Node node = new Node(
                    settings,
                    data,
                    kernels,
                    new Node.Host(() -> scheduler, () -> scheduler, (protocol, dialect) -> null, failures::add));
            running.put(settings.node(), new Running(node, thread, node.shuttle(scheduler)));
        } catch (IOException refused) {
            thread.shutdownNow();
            throw refused;
        }
    }

    void stop(String name) {
        Running stopped = running.remove(name);
        stopped.node.close();
        stopped.thread.shutdownNow();
    }

    Node node(String name) {
        return running.get(name).node;
    }

    /** Waits until every group is as the roster says, with its rightful leader, and all active nodes see that. */
    TestCluster awaitCalm() {
        eventually(() -> running.values().stream().map(each -> each.node.view()).allMatch(view -> {
            Roster roster = view.roster();
            return roster != null
                    && IntStream.range(0, roster.shape().groups()).allMatch(group -> {
                        Lead lead = view.leads().get(group);
                        return lead != null
                                && lead.serving()
                                && lead.settledAt() == roster.version()
                                && lead.voters()
                                        .get(0)
                                        .peer()
                                        .equals(roster.assignments()
                                                .get(group)
                                                .peers()
                                                .get(0))
                                && lead.voters().stream()
                                        .allMatch(voter -> voter.responsive() && voter.lagEntries() < 10);
                    });
        }));
        return this;
    }

    void eventually(BooleanSupplier condition) {
        await(() -> !failures.isEmpty() || condition.getAsBoolean());
        assertThat(failures).isEmpty();
    }

    static void await(BooleanSupplier condition) {
        Awaitility.await().atMost(PATIENCE).pollInterval(Duration.ofMillis(20)).until(condition::getAsBoolean);
    }

    String leaderOf(int partition) {
        eventually(() -> running.keySet().stream()
                .anyMatch(name -> node(name).partitions().led(partition) != null));
        return running.keySet().stream()
                .filter(name -> node(name).partitions().led(partition) != null)
                .findFirst()
                .orElseThrow();
    }

    /** An address that starts with this text, and lives in that partition. */
    String in(int partition, String start) {
        return IntStream.range(0, 1000)
                .mapToObj(number -> start + number)
                .filter(address -> partitioning.of(Address.parse(address)) == partition)
                .findFirst()
                .orElseThrow();
    }

    TestClient connect(String node) {
        return connect(node, SessionOptions.unnamed());
    }

    TestClient connect(String node, SessionOptions options) {
        return connect(node, options, Identity.ANONYMOUS);
    }

    TestClient connect(String node, SessionOptions options, Identity identity) {
        return new TestClient(running.get(node).thread, running.get(node).shuttle, options, identity);
    }

    /** A session at one partition's kernel, as another node's leg would have. */
    TestClient connectDirectly(int partition, SessionOptions options) {
        Running leader = running.get(leaderOf(partition));
        return new TestClient(
                leader.thread, leader.node.partitions().led(partition).admit(() -> {}, leader.thread), options);
    }

    @Override
    public void close() {
        List<Throwable> whileRunning = List.copyOf(failures);
        List.copyOf(running.keySet()).parallelStream().forEach(this::stop);
        assertThat(whileRunning).isEmpty();
    }
}

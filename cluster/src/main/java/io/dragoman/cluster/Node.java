package io.dragoman.cluster;

import io.dragoman.api.message.Dialect;
import io.dragoman.cluster.duty.Duties;
import io.dragoman.cluster.duty.Partitions;
import io.dragoman.cluster.duty.Register;
import io.dragoman.cluster.gateway.Gateway;
import io.dragoman.cluster.intake.ImportFolder;
import io.dragoman.cluster.intake.Intake;
import io.dragoman.cluster.net.Network;
import io.dragoman.cluster.net.NodeTls;
import io.dragoman.cluster.net.Purpose;
import io.dragoman.cluster.net.Switchboard;
import io.dragoman.cluster.operations.Operations;
import io.dragoman.cluster.relay.Agency;
import io.dragoman.cluster.roster.Directory;
import io.dragoman.cluster.roster.Membership;
import io.dragoman.cluster.roster.NodeFolder;
import io.dragoman.cluster.roster.Shape;
import io.dragoman.cluster.roster.View;
import io.dragoman.kernel.KernelSettings;
import io.dragoman.kernel.Scheduler;
import io.dragoman.kernel.link.Shuttle;
import io.dragoman.kernel.partition.Partitioning;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One member of a cluster. This class only wires its parts, starts them in order and stops them in reverse. */
public final class Node implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Node.class);
    private static final long PROBE_SECONDS = 3;

    private final Deque<AutoCloseable> parts = new ArrayDeque<>();
    private final List<Gateway> gateways = new CopyOnWriteArrayList<>();
    private final Membership membership;
    private final Network network;
    private final Switchboard switchboard;
    private final Directory directory;
    private final Partitions partitions;
    private final Register register;
    private final Operations operations;
    private final Gateway.Context gatewayContext;

    /**
     * What a node needs of its broker.
     *
     * @param kernelThreads gives a thread for a partition's kernel
     * @param networkThreads gives a thread for the sessions that come over one link
     * @param dialects finds one by its protocol and name
     * @param onFailure hears, on any thread, why the node cannot go on
     */
    public record Host(
            Supplier<Scheduler> kernelThreads,
            Supplier<Executor> networkThreads,
            BiFunction<String, String, @Nullable Dialect> dialects,
            Consumer<Throwable> onFailure) {}

    /**
     * Returns once it listens; it serves when its {@link View} says so. If it throws, nothing is left running.
     *
     * @throws IOException with words for the operator, for a folder, port or setting that cannot be used
     */
    public Node(ClusterSettings settings, Path data, KernelSettings kernels, Host host) throws IOException {
        Shape shape = new Shape(new Partitioning(settings.partitions(), settings.topicSegments()), settings.replicas());
        NodeFolder folder = NodeFolder.read(data, settings.node(), shape);
        membership = new Membership(
                folder, shape, settings.members(), kernels.journal().key());
        ImportFolder imported = new ImportFolder(data);
        if (membership.roster() == null && imported.isReadyFor(shape.partitioning())) {
            membership.bringImport();
        }
        try {
            parts.push(folder);
            ExecutorService blocking =
                    own(Executors.newCachedThreadPool(new DefaultThreadFactory("dragoman-duty", true)));
            ScheduledExecutorService clock =
                    own(Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("dragoman-cluster", true)));
            network = new Network(membership, tls(settings), blocking);
            parts.push(network);
            requireAgreement(settings);
            folder.acquire();

            switchboard = new Switchboard(settings.node(), network);
            directory = new Directory(membership, switchboard, network::sentBytes, clock, host.onFailure());
            Intake intake = new Intake(imported, membership.peer(), switchboard, blocking);
            directory.listen(intake::viewChanged);
            Duties.Context context = new Duties.Context(
                    membership, directory, switchboard, intake, blocking, settings.rebalanceDelay(), host.onFailure());
            partitions = new Partitions(context, kernels, host.kernelThreads());
            register = new Register(context);
            operations = new Operations(context, partitions, settings.profile(), clock);
            Agency.Host agents = new Agency.Host(partitions, host.dialects());
            network.serve(
                    Purpose.SESSIONS,
                    link -> Agency.on(link, agents, host.networkThreads().get()));
            gatewayContext = new Gateway.Context(
                    settings.node(), directory, network, agents, clock, operations.profiles()::elsewhere);
            directory.listen(view -> gateways.forEach(Gateway::viewChanged));

            Duties duties = new Duties(context, folder.groups(), settings.bind(), partitions, register);
            parts.push(duties);
            duties.start(clock);
            network.listen(settings.bind());
            directory.start();
        } catch (IOException | RuntimeException problem) {
            close();
            throw problem;
        }
    }

    /** Make one for each network thread. It must never run a task inside the call that submits it. */
    public Shuttle shuttle(Executor networkThread) {
        Gateway gateway = new Gateway(gatewayContext, networkThread);
        gateways.add(gateway);
        return gateway;
    }

    public String name() {
        return membership.name();
    }

    public View view() {
        return directory.view();
    }

    /** Why this node and that one last refused each other; null if they have agreed since. */
    public @Nullable String complaintAbout(String node) {
        return network.complaintAbout(node);
    }

    public Partitions partitions() {
        return partitions;
    }

    public Operations operations() {
        return operations;
    }

    public Register register() {
        return register;
    }

    public Switchboard switchboard() {
        return switchboard;
    }

    /** Does all that can fail, and returns what puts the certificates of these settings to use. */
    public Runnable prepareTls(ClusterSettings next) throws IOException {
        NodeTls tls = tls(next);
        return () -> {
            if (tls != null) {
                network.replaceTls(tls);
            }
        };
    }

    /** Stores what its kernels were asked, and hands their partitions on. The broker's threads must still run. */
    @Override
    public void close() {
        while (!parts.isEmpty()) {
            try {
                parts.pop().close();
            } catch (Exception problem) {
                LOG.warn("A part of the node did not stop cleanly: {}", problem.toString());
            }
        }
    }

    /** A node that disagrees with all whom it can reach is the one in the wrong. */
    private void requireAgreement(ClusterSettings settings) throws IOException {
        List<Optional<String>> verdicts = Stream.concat(
                        settings.members().keySet().stream(), membership.others().stream())
                .filter(node -> !node.equals(settings.node()))
                .distinct()
                .map(node -> network.probe(node)
                        .thenApply(List::of)
                        .orTimeout(PROBE_SECONDS, TimeUnit.SECONDS)
                        .exceptionally(unreachable -> List.of()))
                .toList()
                .stream()
                .flatMap(verdict -> verdict.join().stream())
                .toList();
        if (!verdicts.isEmpty() && verdicts.stream().allMatch(Optional::isPresent)) {
            throw new IOException("this node cannot be one of that cluster: "
                    + verdicts.get(0).orElseThrow() + ". Nothing was changed");
        }
    }

    private <T extends ExecutorService> T own(T threads) {
        parts.push(() -> {
            threads.shutdown();
            threads.awaitTermination(PROBE_SECONDS, TimeUnit.SECONDS);
        });
        return threads;
    }

    private static @Nullable NodeTls tls(ClusterSettings settings) throws SSLException {
        ClusterSettings.Certificates own = settings.tls();
        return own == null ? null : new NodeTls(own.key(), own.chain(), own.authorities());
    }
}

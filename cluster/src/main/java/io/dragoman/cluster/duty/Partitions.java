package io.dragoman.cluster.duty;

import static java.util.Objects.requireNonNull;

import io.dragoman.kernel.Kernel;
import io.dragoman.kernel.KernelSettings;
import io.dragoman.kernel.Scheduler;
import io.dragoman.kernel.journal.Progress;
import io.dragoman.kernel.journal.Volumes;
import io.dragoman.kernel.partition.Consignment;
import io.dragoman.kernel.partition.Partitioning;
import io.dragoman.kernel.partition.Share;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The kernels that this node runs, and the way to those of the others. Any thread may use it. */
public final class Partitions {
    private final Duties.Context node;
    private final Supplier<Scheduler> schedulers;
    private final Map<Integer, Partition> led = new ConcurrentHashMap<>();
    private volatile KernelSettings settings;

    record Carry(int partition, Consignment consignment) implements PartitionQuery<Integer> {}

    /** The supplier gives each kernel its thread. */
    public Partitions(Duties.Context node, KernelSettings settings, Supplier<Scheduler> schedulers) {
        this.node = node;
        this.settings = settings;
        this.schedulers = schedulers;
        answer(Carry.class, (kernel, carry) -> kernel.border().accept(carry.consignment));
        Resolver.answerQueries(this);
    }

    public Partitioning partitioning() {
        return node.membership().shape().partitioning();
    }

    public KernelSettings settings() {
        return settings;
    }

    /** Null unless this node leads it. */
    public @Nullable Partition led(int partition) {
        return led.get(partition);
    }

    /** Says how a kernel answers queries of a kind. The handler must not block. */
    public <R, Q extends PartitionQuery<R>> void answer(
            Class<Q> kind, BiFunction<Kernel, Q, CompletableFuture<R>> handler) {
        node.switchboard().answer(kind, query -> {
            Partition partition = led.get(query.partition());
            return partition == null ? leaderless(query) : partition.ask(kernel -> handler.apply(kernel, query));
        });
    }

    /** Asks once. It fails as {@link Switchboard} says, and at once while the partition has no leader. */
    public <R> CompletableFuture<R> ask(PartitionQuery<R> query) {
        String leader = node.directory().view().leaderOf(query.partition());
        return leader == null ? leaderless(query) : node.switchboard().ask(leader, query);
    }

    /** Changes the routes, policies or rules of the kernels that run here, now and later. */
    public synchronized CompletableFuture<?> reconfigure(UnaryOperator<KernelSettings> change) {
        KernelSettings next = change.apply(settings);
        settings = next;
        return CompletableFuture.allOf(led.values().stream()
                .map(partition -> partition.reconfigure(next))
                .toArray(CompletableFuture<?>[]::new));
    }

    Office.Opener openerOf(int index) {
        return (tenure, attention) -> {
            KernelSettings used = settings;
            Share share = new Share(
                    partitioning(), index, tenure.number(), (to, consignment) -> ask(new Carry(to, consignment)));
            Kernel kernel = Kernel.open(
                    Volumes.of(tenure),
                    used.forPartition(share, held()),
                    schedulers.get(),
                    problem -> {
                        if (tenure.isOver()) {
                            attention.run();
                        } else {
                            node.onFailure().accept(problem);
                        }
                    },
                    Progress.IGNORED);
            Partition partition = new Partition(kernel, new Resolver(index, this), () -> led.remove(index));
            synchronized (this) {
                if (!settings.equals(used)) {
                    CompletableFuture<?> unused = partition.reconfigure(settings);
                }
                led.put(index, partition);
            }
            return partition;
        };
    }

    /** The node may come to lead all the partitions that it holds, so they share its memory equally. */
    private long held() {
        return Math.max(
                1,
                requireNonNull(node.membership().roster()).assignments().stream()
                        .limit(partitioning().count())
                        .filter(assignment ->
                                assignment.peers().contains(node.membership().peer()))
                        .count());
    }

    private static <R> CompletableFuture<R> leaderless(PartitionQuery<R> query) {
        return CompletableFuture.failedFuture(new IOException("partition " + query.partition() + " has no leader"));
    }
}

package io.dragoman.cluster.duty;

import io.dragoman.api.message.Bytes;
import io.dragoman.kernel.partition.Doubt;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finishes the transactions whose clients' nodes left them prepared in one partition. See {@link Doubt} for why that is
 * safe. Any step may fail, and is tried again in the next sweep.
 */
final class Resolver {
    private static final long SWEEP_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final int partition;
    private final Partitions partitions;
    private long sweptAtNanos = System.nanoTime();
    private CompletableFuture<?> sweep = CompletableFuture.completedFuture(null);
    private volatile Set<Doubt> seenBefore = Set.of();

    record IsUndecided(int partition, Bytes branch) implements PartitionQuery<Boolean> {}

    record Resolve(int partition, Bytes branch, boolean commit) implements PartitionQuery<Boolean> {}

    Resolver(int partition, Partitions partitions) {
        this.partition = partition;
        this.partitions = partitions;
    }

    static void answerQueries(Partitions partitions) {
        partitions.answer(IsUndecided.class, (kernel, query) -> kernel.border().isUndecided(query.branch));
        partitions.answer(Resolve.class, (kernel, query) -> kernel.border().resolve(query.branch, query.commit));
    }

    /** Call it on one thread at a time. A branch that is new since the last sweep is left to its client. */
    void sweepIfDue(Supplier<CompletableFuture<List<Doubt>>> doubts) {
        if (!sweep.isDone() || System.nanoTime() - sweptAtNanos < SWEEP_NANOS) {
            return;
        }
        sweptAtNanos = System.nanoTime();
        sweep = doubts.get().thenCompose(found -> {
            Set<Doubt> earlier = seenBefore;
            seenBefore = Set.copyOf(found);
            return all(found.stream().filter(earlier::contains).map(this::resolve));
        });
    }

    private CompletableFuture<?> resolve(Doubt doubt) {
        if (doubt.coordinator() != partition) {
            return partitions
                    .ask(new IsUndecided(doubt.coordinator(), doubt.id()))
                    .thenCompose(undecided -> undecided
                            ? CompletableFuture.completedFuture(false)
                            : partitions.ask(new Resolve(partition, doubt.id(), false)));
        }
        if (!doubt.decided()) {
            return CompletableFuture.completedFuture(false);
        }
        return all(IntStream.range(0, partitions.partitioning().count())
                        .filter(other -> other != partition)
                        .mapToObj(other -> partitions.ask(new Resolve(other, doubt.id(), true))))
                .thenCompose(done -> partitions.ask(new Resolve(partition, doubt.id(), true)));
    }

    private static CompletableFuture<?> all(Stream<? extends CompletableFuture<?>> steps) {
        return CompletableFuture.allOf(steps.toArray(CompletableFuture<?>[]::new));
    }
}

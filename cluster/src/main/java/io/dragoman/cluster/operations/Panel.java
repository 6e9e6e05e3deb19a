package io.dragoman.cluster.operations;

import io.dragoman.api.message.Address;
import io.dragoman.api.session.Refusal;
import io.dragoman.cluster.duty.PartitionQuery;
import io.dragoman.cluster.net.Switchboard;
import io.dragoman.kernel.limit.Refused;
import io.dragoman.kernel.partition.Partitioning;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/**
 * The partitions that are asked, and the way to them. Any thread may use it. A partition that cannot be reached fails an
 * answer with a {@link Refused} of SHUTTING_DOWN.
 *
 * @param members the partitions at this moment, in order
 */
record Panel(Partitioning partitioning, Supplier<List<Integer>> members, Way way) {
    /** Takes a question to its partition. */
    interface Way {
        <R> CompletableFuture<R> ask(PartitionQuery<R> question);
    }

    <R> CompletableFuture<R> ask(Question<R> question) {
        return way.ask(question)
                .exceptionallyCompose(failure -> CompletableFuture.failedFuture(explain(question, failure)));
    }

    /** The answers are in the order of the partitions. */
    <R> CompletableFuture<List<R>> askAll(IntFunction<Question<R>> question) {
        return gather(members.get().stream()
                .map(partition -> ask(question.apply(partition)))
                .toList());
    }

    /** The same, for answers that are lists and are wanted as one. */
    <R> CompletableFuture<List<R>> collect(IntFunction<Question<List<R>>> question) {
        return askAll(question)
                .thenApply(answers -> answers.stream().flatMap(List::stream).toList());
    }

    /** Every partition has the event topics, and any will refuse what an operator asks of one. */
    int partitionOf(Address address) {
        int partition = partitioning.of(address);
        return partition == Partitioning.EVERYWHERE ? 0 : partition;
    }

    int partitionOfQueue(String name) {
        return partitionOf(Address.queue(name));
    }

    /** It fails only once all have completed. */
    static <R> CompletableFuture<List<R>> gather(List<CompletableFuture<R>> answers) {
        return CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new))
                .thenApply(all -> answers.stream().map(CompletableFuture::join).toList());
    }

    private static Throwable explain(Question<?> question, Throwable failure) {
        Throwable cause = Switchboard.causeOf(failure);
        if (!(cause instanceof IOException)) {
            return cause;
        }
        String partition = "partition " + question.partition();
        String why = String.valueOf(cause.getMessage());
        return new Refused(
                Refusal.Reason.SHUTTING_DOWN,
                why.startsWith(partition)
                        ? why
                        : partition + " did not answer (" + why + "). A change may still take effect");
    }
}

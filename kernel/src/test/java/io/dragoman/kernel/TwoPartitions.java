package io.dragoman.kernel;

import io.dragoman.api.message.Address;
import io.dragoman.kernel.partition.Consignment;
import io.dragoman.kernel.partition.Partitioning;
import io.dragoman.kernel.partition.Share;
import io.dragoman.kernel.policy.Policy;
import io.dragoman.kernel.routing.Route;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Two kernels, and between them a way that the test can cut. */
final class TwoPartitions {
    static final Partitioning PARTITIONING = new Partitioning(2, 1);

    final TestKernel near;
    final TestKernel far;

    /** While this is set, no consignment arrives. */
    boolean cut;

    /** While this is set, consignments arrive and their answers do not. */
    boolean answersLost;

    private final List<CompletableFuture<Integer>> unanswered = new ArrayList<>();
    private long runs;

    TwoPartitions(long seed) {
        near = new TestKernel(seed);
        far = new TestKernel(seed + 1);
    }

    /** An address that starts with this text, and lives in that partition. */
    static String in(int partition, String start) {
        return IntStream.range(0, 100)
                .mapToObj(number -> start + number)
                .filter(address -> PARTITIONING.of(Address.parse(address)) == partition)
                .findFirst()
                .orElseThrow();
    }

    TwoPartitions start(List<Route> routes, Policy... policies) {
        for (TestKernel kernel : List.of(near, far)) {
            kernel.routes = routes;
            kernel.share = newShare(kernel);
            kernel.startWith(policies);
        }
        return this;
    }

    void cutPower(TestKernel kernel) {
        List.copyOf(unanswered).forEach(answer -> answer.completeExceptionally(new IOException("power cut")));
        unanswered.clear();
        kernel.share = newShare(kernel);
        kernel.cutPowerAndRestart();
    }

    /** Lets both run for half a second. */
    void settle() {
        for (int i = 0; i < 10; i++) {
            near.advance(Duration.ofMillis(50));
            far.advance(Duration.ofMillis(50));
        }
    }

    private Share newShare(TestKernel kernel) {
        return new Share(PARTITIONING, kernel == near ? 0 : 1, ++runs, this::carry);
    }

    private CompletableFuture<Integer> carry(int partition, Consignment consignment) {
        CompletableFuture<Integer> answer = new CompletableFuture<>();
        if (!cut) {
            (partition == 0 ? near : far).border().accept(consignment).thenAccept(answer::complete);
        }
        if (cut || answersLost) {
            answer.completeExceptionally(new IOException("cut"));
        }
        unanswered.add(answer);
        return answer;
    }
}

package io.dragoman.cluster.duty;

import io.dragoman.cluster.intake.Intake;
import io.dragoman.cluster.net.Switchboard;
import io.dragoman.cluster.raft.Consensus;
import io.dragoman.cluster.roster.Directory;
import io.dragoman.cluster.roster.Membership;
import io.dragoman.cluster.roster.Shape;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** This node's {@link Duty} in each group, and the Ratis server that they share. */
public final class Duties implements AutoCloseable {
    private static final long LOOK_MILLIS = 250;

    private final Context node;
    private final Consensus consensus;
    private final List<Duty> byGroup = new ArrayList<>();
    private volatile @Nullable ScheduledFuture<?> timer;

    /**
     * What the duties need of their node.
     *
     * @param rebalanceDelay how long a partition that is in use waits before it goes back to its rightful leader
     * @param onFailure hears the disk error or bug that the node cannot go on after
     */
    public record Context(
            Membership membership,
            Directory directory,
            Switchboard switchboard,
            Intake intake,
            Executor blocking,
            Duration rebalanceDelay,
            Consumer<Throwable> onFailure) {}

    public Duties(Context node, Path folder, InetSocketAddress address, Partitions partitions, Register register)
            throws IOException {
        this.node = node;
        consensus = new Consensus(
                node.membership().peer(), folder, address, node.switchboard(), node.blocking(), new Consensus.Host() {
                    @Override
                    public void roleChanged(int group) {
                        if (timer != null) {
                            byGroup.get(group).wake();
                        }
                    }

                    @Override
                    public void failed(Throwable problem) {
                        node.onFailure().accept(problem);
                    }
                });
        Shape shape = node.membership().shape();
        for (int partition = 0; partition < shape.partitions(); partition++) {
            byGroup.add(new Duty(partition, node, consensus, partitions.openerOf(partition)));
        }
        byGroup.add(new Duty(shape.register(), node, consensus, register::open));
    }

    public void start(ScheduledExecutorService clock) throws IOException {
        consensus.start();
        timer = clock.scheduleWithFixedDelay(() -> byGroup.forEach(Duty::wake), 0, LOOK_MILLIS, TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() throws IOException {
        ScheduledFuture<?> running = timer;
        timer = null;
        if (running != null) {
            running.cancel(false);
        }
        CompletableFuture.allOf(byGroup.stream()
                        .map(duty -> CompletableFuture.runAsync(duty::stop, node.blocking()))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
        consensus.close();
    }
}

package io.dragoman.cluster.gateway;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.SessionListener;
import io.dragoman.api.session.SessionOptions;
import io.dragoman.cluster.net.Network;
import io.dragoman.cluster.relay.Agency;
import io.dragoman.cluster.relay.Trunk;
import io.dragoman.cluster.roster.Directory;
import io.dragoman.cluster.roster.Roster;
import io.dragoman.cluster.roster.View;
import io.dragoman.kernel.KernelSettings;
import io.dragoman.kernel.link.SessionHandle;
import io.dragoman.kernel.link.Shuttle;
import io.dragoman.kernel.link.Wire;
import io.dragoman.kernel.partition.Partitioning;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One network thread's way to all partitions. Confined to that thread, but for {@link #viewChanged}. */
public final class Gateway implements Shuttle {
    private final Context node;
    private final Executor thread;
    private final Map<String, Trunk> trunks = new HashMap<>();
    private final Set<Itinerary> sessions = new LinkedHashSet<>();
    private final List<Itinerary> touched = new ArrayList<>();
    private final long allowanceBytes;
    private long maxUnansweredBytes;
    private long waitingBytes;
    private long unansweredBytes;
    private int turn;

    /** What gateways need of their node. */
    public record Context(
            String name,
            Directory directory,
            Network network,
            Agency.Host agents,
            ScheduledExecutorService clock,
            Supplier<@Nullable String> elsewhere) {}

    /** The executor must never run a task inside the call that submits it. */
    public Gateway(Context node, Executor thread) {
        this.node = node;
        this.thread = thread;
        allowanceBytes = settings().heap().unitBytes() / 4;
        divideAllowance();
    }

    @Override
    public SessionHandle open(SessionOptions options, SessionListener listener, Wire wire) {
        ClusterSession session = new ClusterSession(this, options, listener, wire);
        sessions.add(session.itinerary());
        session.open();
        return session;
    }

    /** Leaders have changed, or this node's health has. Any thread may say so. */
    public void viewChanged() {
        thread.execute(() -> {
            divideAllowance();
            List.copyOf(sessions).forEach(Itinerary::review);
            endBatch();
        });
    }

    View view() {
        return node.directory().view();
    }

    /** What clients are told while this node serves none. */
    Refusal turningAway(View view) {
        return new Refusal(Refusal.Reason.SHUTTING_DOWN, requireNonNull(view.trouble()))
                .withAlternative(node.elsewhere().get());
    }

    KernelSettings settings() {
        return node.agents().partitions().settings();
    }

    Partitioning partitioning() {
        return node.agents().partitions().partitioning();
    }

    /** A partition for a session that could live in any: in turn those that this node leads, or else any node. */
    int nearestPartition() {
        int count = partitioning().count();
        int reachable = -1;
        for (int tried = 0; tried < count; tried++) {
            turn = (turn + 1) % count;
            String leader = view().leaderOf(turn);
            if (node.name().equals(leader)) {
                return turn;
            }
            reachable = leader == null ? reachable : turn;
        }
        return Math.max(reachable, 0);
    }

    Trunk trunkTo(String leader) {
        Trunk trunk = trunks.get(leader);
        if (trunk == null || trunk.isClosed()) {
            trunk = leader.equals(node.name())
                    ? new Trunk(thread, this::endBatch, node.agents())
                    : new Trunk(thread, this::endBatch, node.network(), leader);
            trunks.put(leader, trunk);
        }
        return trunk;
    }

    /** Runs a task in a batch of its own, so that it may call a plugin. */
    void later(Runnable task) {
        thread.execute(() -> {
            task.run();
            endBatch();
        });
    }

    void after(long millis, Runnable task) {
        try {
            ScheduledFuture<?> unused = node.clock().schedule(() -> later(task), millis, TimeUnit.MILLISECONDS);
        } catch (RejectedExecutionException stopped) {
            // The node has closed, and its clients before it.
        }
    }

    /** A plugin has been called for this session, for the first time in this batch. */
    void touched(Itinerary session) {
        touched.add(session);
    }

    void forget(Itinerary session) {
        sessions.remove(session);
    }

    void countUnanswered(long bytes) {
        unansweredBytes += bytes;
    }

    /** Whether this thread's connections together have too much waiting for the partitions. */
    boolean isOverloaded() {
        return unansweredBytes > maxUnansweredBytes;
    }

    void countWaiting(long bytes) {
        waitingBytes += bytes;
    }

    /** Whether they have too many deliveries that their plugins cannot be shown yet. */
    boolean hasTooMuchWaiting() {
        return waitingBytes > allowanceBytes;
    }

    // What all members have unanswered may be with one leader.
    private void divideAllowance() {
        Roster roster = view().roster();
        maxUnansweredBytes =
                allowanceBytes / (roster == null ? 1 : roster.members().size());
    }

    private void endBatch() {
        for (int i = 0; i < touched.size(); i++) {
            touched.get(i).endBatch();
        }
        touched.clear();
    }
}

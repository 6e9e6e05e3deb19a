package io.dragoman.cluster.duty;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.session.Refusal;
import io.dragoman.cluster.raft.Consensus;
import io.dragoman.cluster.raft.Tenure;
import io.dragoman.cluster.roster.Member;
import io.dragoman.cluster.roster.Roster;
import io.dragoman.cluster.roster.Status;
import io.dragoman.cluster.roster.View;
import io.dragoman.cluster.wire.Stored;
import io.dragoman.kernel.limit.Refused;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The register's leader. It stores each version of the roster before any node hears of it. Any thread may use it, and may block. */
final class Steward implements Office {
    private static final Logger LOG = LoggerFactory.getLogger(Steward.class);
    private static final String FILE = "roster";
    private static final int FORMAT = 1;
    private static final int MAX_MEMBERS = 1000;

    private final Duties.Context node;
    private final Tenure store;
    private final Runnable onClose;
    private final Set<String> warnedOf = new HashSet<>();

    Steward(Duties.Context node, Tenure store, Runnable onClose) throws IOException {
        this.node = node;
        this.store = store;
        this.onClose = onClose;
        if (store.list().contains(FILE)) {
            node.membership().adopt(Stored.read(store, FILE, FORMAT, Roster.class));
        }
    }

    synchronized Roster add(String name, String host, int port) throws IOException {
        if (!Member.isName(name)) {
            throw new Refused(Refusal.Reason.INVALID, Member.NAME_RULE);
        }
        if (roster().member(name) != null) {
            throw new Refused(Refusal.Reason.IN_USE, name + " is a member already");
        }
        if (roster().members().size() >= MAX_MEMBERS) {
            throw new Refused(Refusal.Reason.LIMIT, "a cluster has at most " + MAX_MEMBERS + " members");
        }
        return publish(roster().with(new Member(name, host, port, null, Member.State.ACTIVE)));
    }

    synchronized Roster setState(String name, Member.State state) throws IOException {
        Member member = roster().member(name);
        if (member == null) {
            throw new Refused(Refusal.Reason.NOT_FOUND, name + " is not a member");
        }
        long others = roster().members().stream()
                .filter(other -> other.holdsReplicas() && !other.equals(member))
                .count();
        if (state != Member.State.ACTIVE && others < roster().shape().replicas()) {
            throw new Refused(
                    Refusal.Reason.IN_USE,
                    "without " + name + " there would be " + others + " active nodes, and replicas = "
                            + roster().shape().replicas() + ". Add a node first");
        }
        return member.state() == state ? roster() : publish(roster().with(member.with(state)));
    }

    @Override
    public synchronized void tend() throws IOException {
        View view = node.directory().view();
        for (Member member : roster().members()) {
            Status status = view.statuses().get(member.name());
            if (member.state() == Member.State.LEAVING && isSettled(view)) {
                publish(roster().without(member.name()));
                LOG.info("The node {} has left", member.name());
            } else if (status != null
                    && status.rosterVersion() == 0
                    && !status.folder().equals(member.folder())) {
                admit(member, status.folder(), view);
            }
        }
    }

    @Override
    public boolean retireIfIdle() {
        return true;
    }

    @Override
    public void close() {
        onClose.run();
    }

    /** A node that was started on the wrong folder must not lock out the only copy of something. */
    private void admit(Member member, String folder, View view) throws IOException {
        String former = member.peer();
        OptionalInt needed = IntStream.range(0, roster().shape().groups())
                .filter(group -> former != null && view.leaderOf(group) == null)
                .findFirst();
        if (needed.isEmpty()) {
            publish(roster().with(member.withFolder(folder)));
            LOG.info(
                    former == null
                            ? "The node {} has joined"
                            : "The node {} has an empty data folder, and will copy its replicas",
                    member.name());
        } else if (warnedOf.add(Consensus.peer(member.name(), folder))) {
            LOG.warn(
                    "The node {} has an empty data folder. It stays out while {} has no leader",
                    member.name(),
                    roster().shape().nameOf(needed.getAsInt()));
        }
    }

    private boolean isSettled(View view) {
        return view.leads().size() == roster().shape().groups()
                && view.leads().values().stream().allMatch(lead -> lead.settledAt() == roster().version());
    }

    private Roster publish(Roster next) throws IOException {
        store.create(FILE, ByteBuffer.wrap(Stored.encode(FORMAT, next))).close();
        node.membership().adopt(next);
        node.directory().announce();
        return next;
    }

    private Roster roster() {
        return requireNonNull(node.membership().roster());
    }
}

package io.dragoman.cluster.gateway;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.session.Refusal;
import io.dragoman.cluster.relay.Command;
import io.dragoman.cluster.relay.Notice;
import io.dragoman.cluster.relay.Trunk;
import io.netty.util.collection.LongObjectHashMap;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One client's session in one partition. Confined to the connection's thread.
 *
 * <pre>
 * waiting for a leader --&gt; opening --&gt; open --&gt; closed
 *           ^-----not there---'
 * </pre>
 */
final class Leg {
    private static final long RETRY_MILLIS = 50;
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(8);

    final int partition;

    /** How many things the partition keeps for the client, or is doing for it. With none, losing the leg costs nothing. */
    int holds;

    /** The number of the last delivery that the session has taken. */
    long seen;

    /** The latest exchange that the partition has answered. What it says next must not be heard before that answer. */
    @Nullable
    Exchange lastAnswered;

    private final Itinerary owner;
    private final Command.Open opening;
    private final LongObjectHashMap<Exchange.Round> awaited = new LongObjectHashMap<>(2);
    private final long deadlineNanos = System.nanoTime() + PATIENCE_NANOS;
    private @Nullable Trunk trunk;
    private @Nullable String leader;
    private long number;
    private long lastRequest;
    private long seenWhenDrained;
    private boolean open;
    private boolean usable;
    private boolean closed;

    Leg(Itinerary owner, Command.Open opening) {
        this.owner = owner;
        this.opening = opening;
        partition = opening.partition();
    }

    /** Whether requests may go to it. */
    boolean isUsable() {
        return usable;
    }

    /** Whether what it says is heard no sooner than what the other does. */
    boolean isBehind(Leg other) {
        return other.lastAnswered == null
                || (lastAnswered != null && lastAnswered.position >= other.lastAnswered.position);
    }

    void makeUsable() {
        usable = true;
    }

    void connect() {
        if (closed || trunk != null) {
            return;
        }
        leader = owner.gateway().view().leaderOf(partition);
        if (leader == null) {
            retryLater();
            return;
        }
        trunk = owner.gateway().trunkTo(leader);
        number = trunk.attach(this::hear);
        trunk.send(number, 0, opening);
    }

    /** A leader that has been replaced, or is out of reach, may never say so itself. */
    void review() {
        if (!closed
                && trunk != null
                && !Objects.equals(leader, owner.gateway().view().leaderOf(partition))) {
            lost();
        }
    }

    /** For a command that has no answer. */
    void tell(Command command) {
        if (trunk != null) {
            trunk.send(number, 0, command);
        }
    }

    void ask(Command command, Exchange.Round round) {
        if (trunk != null) {
            awaited.put(++lastRequest, round);
            trunk.send(number, lastRequest, command);
        }
    }

    void socketDrained() {
        if (seen > seenWhenDrained) {
            seenWhenDrained = seen;
            tell(new Command.Drained(seen));
        }
    }

    void close(Command farewell) {
        closed = true;
        leaveTrunk(farewell);
    }

    private void hear(Notice notice) {
        if (notice instanceof Notice.Done done) {
            requireNonNull(awaited.remove(done.request())).answered(this, done);
        } else if (notice instanceof Notice.HeldBack held) {
            requireNonNull(awaited.get(held.request())).heldBack(held.stopsInput());
        } else if (notice instanceof Notice.Opened opened) {
            open = true;
            owner.opened(this, opened);
        } else if (notice instanceof Notice.Ended ended) {
            owner.end(ended.why());
        } else if (notice instanceof Notice.Lost) {
            lost();
        } else {
            owner.heard(this, notice);
        }
    }

    private void lost() {
        leaveTrunk(new Command.Abandon(seen));
        if (open) {
            closed = true;
            owner.lost(this);
        } else {
            retryLater();
        }
    }

    private void retryLater() {
        owner.gateway().after(RETRY_MILLIS, () -> {
            if (!closed && System.nanoTime() - deadlineNanos > 0) {
                owner.end(new Refusal(Refusal.Reason.SHUTTING_DOWN, "partition " + partition + " has no leader"));
            }
            connect();
        });
    }

    private void leaveTrunk(Command farewell) {
        if (trunk != null) {
            trunk.send(number, 0, farewell);
            trunk.detach(number);
            trunk = null;
        }
    }
}

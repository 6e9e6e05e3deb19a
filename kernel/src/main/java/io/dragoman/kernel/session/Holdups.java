package io.dragoman.kernel.session;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Address;
import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.destination.Plan;
import io.dragoman.kernel.feed.Capacity;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.feed.Room;
import io.dragoman.kernel.limit.Quota;
import io.dragoman.kernel.limit.Refused;
import io.dragoman.kernel.time.Agenda;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One connection's postings that wait for room in a queue, or in the store.
 *
 * <p>A posting stands in one line for each address that it reaches, so that the connection's order holds everywhere
 * while a full queue holds up nothing that goes elsewhere. Once it is first in all its lines, it waits with other
 * connections' at the {@link Room} that lacks room.
 *
 * <p>The connection is still read meanwhile, for its acknowledgements may be what makes the room. Only a sender that
 * goes on past an allowance is stopped.
 */
final class Holdups extends Agenda.Job {
    private static final int SMALL_ALLOWANCE_BYTES = 64 << 10;
    private static final int HELD_BYTES = 400;

    private final Facilities facilities;
    private final Outbox outbox;
    private final Quota quota;
    private final boolean ofBridge;
    private final Map<Address, Deque<Held>> lines = new HashMap<>();
    private final Set<Held> oldestFirst = new LinkedHashSet<>();
    private final Set<Held> toTry = new LinkedHashSet<>();
    private long heldBytes;

    Holdups(Facilities facilities, Outbox outbox, Quota quota, boolean ofBridge) {
        this.ofBridge = ofBridge;
        this.facilities = facilities;
        this.outbox = outbox;
        this.quota = quota;
    }

    boolean isEmpty() {
        return oldestFirst.isEmpty();
    }

    /** The first attempt takes its plans from the supplier, so a caller that has them need not plan again. */
    Due submit(Posting posting, Supplier<List<Plan>> firstPlans, Reply reply) {
        try {
            List<Plan> plans = firstPlans.get();
            Set<Address> places = new LinkedHashSet<>();
            plans.forEach(plan -> plan.forEachPlace(places::add));
            boolean behind = places.stream().anyMatch(lines::containsKey);
            Room full = behind ? null : firstFull(posting, plans, false);
            if (!behind && full == null) {
                return posting.carryOut(plans);
            }
            hold(new Held(posting, reply, List.copyOf(places)), full);
            return Due.LATER;
        } catch (Refused refused) {
            posting.cancel();
            throw refused;
        }
    }

    /** The connection has closed. */
    void cancelAll() {
        for (Held held : List.copyOf(oldestFirst)) {
            if (held.waitingAt != null) {
                held.waitingAt.leave(held);
            }
            quota.give(held.occupiedBytes);
            held.posting.cancel();
        }
        oldestFirst.clear();
        toTry.clear();
        lines.clear();
    }

    // One at a time, so that the turn can pause to write between them.
    @Override
    protected void run() {
        if (!toTry.isEmpty()) {
            Held next = toTry.iterator().next();
            toTry.remove(next);
            next.attempt(null);
            facilities.agenda().add(this);
        }
    }

    private void hold(Held held, @Nullable Room full) {
        quota.require(held.occupiedBytes);
        long unitBytes = facilities.budget().unitBytes();
        long allowance =
                quota.hasRoomFor(unitBytes) ? Math.max(SMALL_ALLOWANCE_BYTES, unitBytes / 2) : SMALL_ALLOWANCE_BYTES;
        boolean stopsInput = heldBytes > (ofBridge ? Site.WAITING_BYTES : 0) && heldBytes + held.bytes > allowance;
        quota.take(held.occupiedBytes);
        heldBytes += held.bytes;
        oldestFirst.add(held);
        held.places.forEach(place ->
                lines.computeIfAbsent(place, unused -> new ArrayDeque<>(2)).add(held));
        if (full != null) {
            held.waitAt(full);
        }
        outbox.notice(() -> held.reply.heldBack(stopsInput));
    }

    private void release(Held held) {
        quota.give(held.occupiedBytes);
        heldBytes -= held.bytes;
        oldestFirst.remove(held);
        held.places.forEach(place -> lineAt(place).remove());
        for (Address place : held.places) {
            Held next = lineAt(place).peek();
            if (next == null) {
                lines.remove(place);
            } else if (next.places.stream().allMatch(each -> lineAt(each).peek() == next)) {
                toTry.add(next);
                facilities.agenda().add(this);
            }
        }
    }

    private Deque<Held> lineAt(Address place) {
        return requireNonNull(lines.get(place));
    }

    /** Throws {@link Refused} if any queue rejects it, whether or not another would make it wait. */
    private @Nullable Room firstFull(Posting posting, List<Plan> plans, boolean hasWaited) {
        Map<Capacity, Growth> growths = new LinkedHashMap<>();
        for (Plan plan : plans) {
            if (plan.awaitedTransformer() != null) {
                return plan.awaitedTransformer();
            }
            plan.forEachLimited(
                    (queue, message) -> growths.merge(queue, new Growth(1, message.footprint()), Growth::plus));
        }
        posting.forEachFreed((queue, entry) ->
                growths.computeIfPresent(queue, (unused, growth) -> growth.plus(new Growth(-1, -entry.sizeBytes()))));
        Set<Capacity> relieved = relievedBy(posting);
        Room first = null;
        for (Map.Entry<Capacity, Growth> each : growths.entrySet()) {
            boolean mayPass = hasWaited || relieved.contains(each.getKey());
            if (!each.getKey().admits(each.getValue().messages, each.getValue().bytes, mayPass) && first == null) {
                first = each.getKey();
            }
        }
        for (int i = 0; first == null && i < plans.size(); i++) {
            first = plans.get(i).fullExport();
        }
        // One that consumes as it sends goes on, or a full store could never be emptied by transactions.
        boolean waitsForStore =
                first == null && plans.stream().anyMatch(Plan::waitsForStore) && !posting.freesAnything();
        return waitsForStore ? facilities.storeRoom() : first;
    }

    private static Set<Capacity> relievedBy(Posting posting) {
        Set<Capacity> queues = new HashSet<>();
        posting.forEachFreed((queue, entry) -> queues.add(queue));
        return queues;
    }

    private record Growth(long messages, long bytes) {
        Growth plus(Growth other) {
            return new Growth(messages + other.messages, bytes + other.bytes);
        }
    }

    private final class Held implements Room.Waiter {
        final Posting posting;
        final Reply reply;
        final List<Address> places;
        final long bytes;
        final long occupiedBytes;

        @Nullable
        Room waitingAt;

        private @Nullable Address deletedPlace;

        Held(Posting posting, Reply reply, List<Address> places) {
            this.posting = posting;
            this.reply = reply;
            this.places = places;
            bytes = HELD_BYTES + posting.bytes();
            occupiedBytes = quota.occupiedBy(bytes);
        }

        @Override
        public boolean retry(Room here) {
            return attempt(here);
        }

        @Override
        public boolean holdsRoomIn(Room here) {
            return here instanceof Capacity queue && relievedBy(posting).contains(queue);
        }

        /** Says whether it has stopped waiting where it did. */
        boolean attempt(@Nullable Room here) {
            Address deleted = here == null ? null : here.deletedQueue();
            if (deleted != null) {
                // Otherwise they would bring the queue back at once.
                deletedPlace = deleted;
                Optional.ofNullable(lines.get(deleted))
                        .ifPresent(line -> line.forEach(held -> held.deletedPlace = deleted));
            }
            try {
                if (deletedPlace != null) {
                    throw new Refused(
                            Refusal.Reason.DELETED, deletedPlace + " was deleted while the message waited for room");
                }
                List<Plan> plans = posting.plan();
                Room full = firstFull(posting, plans, here != null);
                if (full != null) {
                    if (full != here) {
                        waitAt(full);
                    }
                    return full != here;
                }
                outbox.post(reply, posting.carryOut(plans));
            } catch (Refused refused) {
                posting.cancel();
                outbox.post(reply.refuse(refused.refusal()));
            }
            release(this);
            return true;
        }

        void waitAt(Room full) {
            waitingAt = full;
            full.await(this);
        }
    }
}

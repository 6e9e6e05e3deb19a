package io.dragoman.kernel.destination;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.backlog.Marks;
import io.dragoman.kernel.feed.Capacity;
import io.dragoman.kernel.feed.Feed;
import io.dragoman.kernel.feed.Room;
import io.dragoman.kernel.limit.Refused;
import io.dragoman.kernel.trace.Party;
import io.dragoman.kernel.trace.Station;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where one message goes. It is valid only in the step that made it. */
public final class Plan {
    final Message message;
    final Clearance clearance;
    final List<Stop> stops = new ArrayList<>(2);
    Controls controls;
    long retainedBytes;

    /** Null unless it has met a transformer. */
    @Nullable
    Transforming transforming;

    /** Where its first address is counted. Null only for a duplicate. */
    @Nullable
    Station origin;

    /** Null for a message of the broker's own. */
    @Nullable
    Party sender;

    /** What a message that is being moved takes along. */
    Marks marks = Marks.NONE;

    // Most messages meet no route.
    private @Nullable List<Detour.Leg> legs;
    private boolean limited;
    private boolean waitsForStore;
    private @Nullable Room fullExport;

    Plan(Message message, Controls controls, Clearance clearance) {
        this.message = message;
        this.clearance = clearance;
        this.controls = controls;
    }

    /**
     * Whether it may have to wait: it leads to a queue with a {@link Capacity}, into a full store or partition, or to
     * a transformer that is missing.
     */
    public boolean isLimited() {
        return limited || waitsForStore || fullExport != null;
    }

    /** Where to wait if another partition has no room for it. */
    public @Nullable Room fullExport() {
        return fullExport;
    }

    public boolean isPersistent() {
        return message.persistent();
    }

    public boolean waitsForStore() {
        return waitsForStore;
    }

    /** Where it must wait for a transformer to be installed; null if it need not. */
    public @Nullable Room awaitedTransformer() {
        return transforming == null ? null : transforming.awaited;
    }

    /** Visits each address that the message passes or reaches. */
    public void forEachPlace(Consumer<Address> visitor) {
        visitor.accept(message.address());
        legs().forEach(leg -> visitor.accept(leg.target()));
    }

    /** Visits each limited queue that it reaches, with the message that this gets. */
    public void forEachLimited(BiConsumer<Capacity, Message> visitor) {
        for (Stop stop : stops) {
            Capacity capacity = stop.capacity();
            if (capacity != null) {
                visitor.accept(capacity, stop.message);
            }
        }
        for (Transforming.Failure failure : failures()) {
            Capacity capacity = failure.queue() == null ? null : failure.queue().capacity();
            if (capacity != null) {
                visitor.accept(capacity, failure.cause().message);
            }
        }
    }

    /** Names the client that it is counted for. */
    public Plan sentBy(@Nullable Party party) {
        sender = party;
        return this;
    }

    /** For a sender that cannot wait: throws {@link Refused} if a queue has no room now. */
    public void requireRoomNow() {
        if (fullExport != null) {
            throw new Refused(Refusal.Reason.LIMIT, "a destination of " + message.address() + " is full");
        }
        forEachLimited((capacity, arriving) -> {
            if (!capacity.admits(1, arriving.footprint(), false)) {
                throw new Refused(Refusal.Reason.LIMIT, arriving.address() + " is full");
            }
        });
    }

    /** For an operator, who would sooner be told than find a dead letter: throws {@link Refused} for any. */
    public void requireTransformed() {
        if (!failures().isEmpty()) {
            throw new Refused(Refusal.Reason.INVALID, failures().get(0).cause().reason());
        }
    }

    /** Throws {@link Refused} unless a queue or subscription would take the message. */
    void requireTaker() {
        if (failures().isEmpty() && stops.stream().noneMatch(Stop::keeps)) {
            throw new Refused(Refusal.Reason.NOT_FOUND, "nobody would get it at " + message.address());
        }
    }

    /** Whether all its destinations have room, whatever their policies do to senders. */
    boolean fitsNow(boolean storeIsFull) {
        try {
            for (Stop stop : stops) {
                stop.requireRoom();
                Capacity capacity = stop.capacity();
                if ((storeIsFull && stop.needsStore())
                        || (capacity != null && !capacity.hasRoomFor(stop.message.footprint()))) {
                    return false;
                }
            }
            return true;
        } catch (Refused heapIsFull) {
            return false;
        }
    }

    /** Hears whether the other partitions that it leads to have room, and throws {@link Refused} if one rejects it. */
    void heedExports() {
        for (Stop stop : stops) {
            if (stop.export != null && stop.export.holdsBack(stop.message, stop.junction.rules)) {
                fullExport = stop.export;
            }
        }
    }

    /** The stop whose partition sends any failure notice; null if this one does. */
    @Nullable
    Stop watchedElsewhere() {
        return stops.stream().anyMatch(stop -> stop.export == null && stop.keeps())
                ? null
                : stops.stream().filter(stop -> stop.export != null).findFirst().orElse(null);
    }

    List<Detour.Leg> legs() {
        return legs == null ? List.of() : legs;
    }

    Transforming meetTransformer() {
        transforming = transforming == null ? new Transforming() : transforming;
        return transforming;
    }

    List<Transforming.Failure> failures() {
        return transforming == null ? List.of() : transforming.failures;
    }

    /** The queue is that of the dead letter. Its sender is held to that queue's limits, or nothing would hold it. */
    void fail(Untransformed cause, @Nullable Feed queue) {
        meetTransformer().add(cause, queue);
        limited |= queue != null && queue.capacity() != null;
    }

    void waitAt(Room room) {
        meetTransformer().awaited = room;
        limited = true;
    }

    /** Throws {@link Refused} if memory is too short for what it adds. */
    void requireMemory() {
        stops.forEach(Stop::requireRoom);
        for (Transforming.Failure failure : failures()) {
            if (failure.queue() != null) {
                failure.queue().requireRoom();
            }
        }
    }

    /** The message that a failure notice tells of. */
    Message notifying() {
        return transforming == null || transforming.notifying == null ? message : transforming.notifying;
    }

    void countTraffic() {
        if (sender != null && origin != null) {
            origin.countReceived(sender);
        }
        for (int i = 0; legs != null && i < legs.size(); i++) {
            legs.get(i).arrow().messages++;
        }
    }

    void add(Stop stop) {
        stops.add(stop);
        limited |= stop.capacity() != null;
    }

    /** Hears that the store is full. */
    void heedFullStore() {
        waitsForStore = !failures().isEmpty() || stops.stream().anyMatch(Stop::needsStore);
    }

    /** Takes the leg, unless the message has been to its target. */
    boolean reachesFirst(Detour.Leg leg) {
        legs = legs == null ? new ArrayList<>(2) : legs;
        for (int i = 0; i < legs.size(); i++) {
            if (legs.get(i).target().equals(leg.target())) {
                return false;
            }
        }
        return !leg.target().equals(message.address()) && legs.add(leg);
    }

    /**
     * One destination, and the message as it gets it.
     *
     * @param feed the queue; or for a topic, what holds its messages until it has a subscription
     * @param export the way there, if it is another partition's
     */
    record Stop(
            Message message,
            Junction junction,
            @Nullable Feed feed,
            @Nullable Export export) {
        boolean retains() {
            return message.retain()
                    && export == null
                    && !message.address().isQueue()
                    && !message.address().isTemporary();
        }

        @Nullable
        Capacity capacity() {
            return feed == null ? null : feed.capacity();
        }

        /** Whether a queue or subscription would take the message. */
        boolean keeps() {
            return feed != null
                    || export != null
                    || junction.audience.stream()
                            .filter(interest -> interest.feed().takerCount() > 0
                                    || !interest.presentOnly()
                                    || interest.assures(message))
                            .anyMatch(interest -> interest.selector() == null
                                    || interest.selector().matches(message));
        }

        int maxEntries() {
            if (message.address().isQueue() || export != null) {
                return 1;
            }
            return junction.audience.size()
                    + (retains() ? 1 : 0)
                    + (feed == null ? 0 : 1)
                    + (junction.keepsHistory ? 1 : 0);
        }

        /** What is not persistent goes to the disk too, in a backlog that may not discard it and is not keeping up. */
        boolean needsStore() {
            return retains()
                    || (export != null && message.persistent())
                    || (feed != null
                            && (feed.isBehind()
                                    || (message.persistent() && feed.backlog().isDurable())))
                    || junction.audience.stream()
                            .anyMatch(interest -> interest.assures(message)
                                    && interest.feed().backlog().isDurable());
        }

        /** What is acknowledged cannot be dropped, so a backlog that has no room for it refuses it. */
        void requireRoom() {
            if (feed != null) {
                feed.requireRoom();
            }
            if (export != null) {
                export.requireRoom();
            }
            for (Interest interest : junction.audience) {
                if (interest.assures(message) && interest.feed().backlog().isDurable()) {
                    interest.feed().requireRoom();
                }
            }
        }
    }
}

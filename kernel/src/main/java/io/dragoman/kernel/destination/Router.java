package io.dragoman.kernel.destination;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Assurance;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.backlog.Parcel;
import io.dragoman.kernel.backlog.Shipment;
import io.dragoman.kernel.destination.Junctions.Junction;
import io.dragoman.kernel.routing.Forward;
import io.dragoman.kernel.time.Timers;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes a message to its address and wherever routes lead. Planning may refuse, and adds no message, though the queues that it meets appear. Delivering a plan
 * cannot fail. So a send, or a whole transaction, reaches all its destinations or none.
 */
public final class Router {
    private final Facilities facilities;
    private final Junctions junctions;
    private final Queues queues;
    private final Temporaries temporaries;
    private final RetainedValues retained;

    Router(
            Facilities facilities,
            Junctions junctions,
            Queues queues,
            Temporaries temporaries,
            RetainedValues retained) {
        this.facilities = facilities;
        this.junctions = junctions;
        this.queues = queues;
        this.temporaries = temporaries;
        this.retained = retained;
    }

    /** Makes a destination appear before its first message, or throws {@link Refused}. */
    public void declare(Address address) {
        temporaries.requireExisting(address);
        junctions.at(address);
        if (address.isQueue()) {
            queues.obtain(address);
        }
    }

    /** Throws {@link Refused} for a message that would be refused whenever it was sent. */
    public void check(Message message) {
        withDelay(message);
    }

    /** Plans one message and then does as {@link #deliver}. */
    public boolean send(Message message, ClientName sender, boolean guarded) {
        return deliver(plan(message), sender, guarded);
    }

    /** Works out where a client's message goes, or throws {@link Refused}. Deliver the plan in the same step. */
    public Plan plan(Message message) {
        temporaries.requireExisting(message.address());
        Plan plan = new Plan();
        visit(withDelay(message), plan);
        retained.requireRoom(plan.retainedBytes);
        if (facilities.storage().isFull()) {
            plan.stops.forEach(Stop::requireRoom);
        }
        return plan;
    }

    /** Plans messages that are to be delivered all or none. */
    public List<Plan> planTogether(List<Message> messages) {
        List<Plan> plans = messages.stream().map(this::plan).toList();
        retained.requireRoom(
                plans.stream().mapToLong(plan -> plan.retainedBytes).sum());
        return plans;
    }

    /**
     * Adds the message to every backlog of the plan, and says whether its sender is owed a sync.
     *
     * @param guarded whether no consumer may see it before that sync
     */
    public boolean deliver(Plan plan, @Nullable ClientName sender, boolean guarded) {
        List<Message> variants = new ArrayList<>(plan.stops.size());
        int entries = 0;
        for (Stop stop : plan.stops) {
            stop.junction.published++;
            if (stop.maxEntries() > 0) {
                variants.add(stop.message);
                entries += stop.maxEntries();
            }
        }
        Shipment shipment = new Shipment(
                variants, entries > 1 || (entries == 1 && variants.get(0).retain()));
        boolean stored = false;
        int variant = 0;
        for (Stop stop : plan.stops) {
            if (stop.maxEntries() > 0) {
                boolean once = guarded || stop.message.assurance() == Assurance.EXACTLY_ONCE;
                stored |= arrive(stop, shipment.parcel(variant++), once ? Entry.GUARDED : 0, sender);
            }
        }
        return stored;
    }

    /** Sends a dead letter, which must not be lost: if its routes refuse it, it goes to its queue alone. */
    void sendDeadLetter(Message message) {
        Plan plan = new Plan();
        try {
            visit(message, plan);
        } catch (Refused refused) {
            plan.stops.clear();
            plan.stops.add(new Stop(message, Junctions.unrouted(), queues.insistOn(message.address())));
        }
        deliver(plan, null, true);
    }

    private Message withDelay(Message message) {
        Property delay = message.property(Property.DELAY);
        if (delay == null) {
            return message;
        }
        String text = delay.text().strip();
        if (!text.matches("\\d{1,15}(\\.0*)?")) {
            throw new Refused(
                    Refusal.Reason.INVALID,
                    Property.DELAY + " must be a whole number of milliseconds, not \"" + text + "\"");
        }
        long dueAt = Timers.plus(facilities.timers().now(), (long) Double.parseDouble(text));
        return message.toBuilder()
                .notBefore(Math.max(message.notBefore(), dueAt))
                .build();
    }

    private void visit(Message message, Plan plan) {
        Address address = message.address();
        Junction junction = junctions.at(address);
        boolean moved = false;
        for (Forward forward : junction.forwards) {
            if (forward.selects(message)) {
                moved |= forward.moves();
                for (Address target : forward.targets()) {
                    if (plan.reachesFirst(target)) {
                        temporaries.requireExisting(target);
                        visit(forward.apply(message, target), plan);
                    }
                }
            }
        }
        if (!moved) {
            Stop stop = new Stop(message, junction, address.isQueue() ? queues.obtain(address) : null);
            if (stop.retains()) {
                plan.retainedBytes += retained.growthFrom(message);
            }
            plan.stops.add(stop);
        }
    }

    private boolean arrive(Stop stop, Parcel parcel, int flags, @Nullable ClientName sender) {
        long id = facilities.storage().nextId();
        Message message = stop.message;
        if (stop.queue != null) {
            boolean durable = message.persistent() && stop.queue.backlog().isDurable();
            stop.queue.add(id, parcel, flags | (durable ? Entry.DURABLE : 0));
            return durable;
        }
        boolean stored = false;
        if (stop.retains()) {
            retained.retain(id, parcel, flags, sender);
            stored = message.persistent();
        }
        List<Interest> audience = stop.junction.audience;
        for (int i = 0; i < audience.size(); i++) {
            stored |= offer(audience.get(i), id, parcel, flags, sender);
        }
        return stored;
    }

    private static boolean offer(Interest interest, long id, Parcel parcel, int flags, @Nullable ClientName sender) {
        Feed feed = interest.feed();
        boolean local = sender != null && sender.equals(interest.owner());
        boolean assured = interest.assures(parcel.message());
        if ((local && interest.noLocal())
                || (!assured && interest.presentOnly() && feed.takerCount() == 0)
                || (interest.selector() != null && !interest.selector().matches(parcel.message()))
                || !feed.isFirstOffer(id)) {
            return false;
        }
        boolean durable = assured && feed.backlog().isDurable();
        feed.add(id, parcel, flags | (local ? Entry.LOCAL : 0) | (durable ? Entry.DURABLE : 0));
        return durable;
    }

    /** Where one message goes. */
    public static final class Plan {
        private final List<Stop> stops = new ArrayList<>(2);

        // Routes have no cycles, so the first address cannot be reached again and is not listed.
        private final List<Address> routedTo = new ArrayList<>(0);

        private long retainedBytes;

        private Plan() {}

        private boolean reachesFirst(Address target) {
            return !routedTo.contains(target) && routedTo.add(target);
        }
    }

    private record Stop(
            Message message, Junction junction, @Nullable Feed queue) {
        boolean retains() {
            return queue == null && message.retain() && !message.address().isTemporary();
        }

        /** What is acknowledged cannot be dropped, so a backlog that has no room for it refuses it. */
        void requireRoom() {
            if (queue != null) {
                queue.requireRoom();
            }
            for (Interest interest : junction.audience) {
                if (interest.assures(message) && interest.feed().backlog().isDurable()) {
                    interest.feed().requireRoom();
                }
            }
        }

        int maxEntries() {
            return queue != null ? 1 : junction.audience.size() + (retains() ? 1 : 0);
        }
    }
}

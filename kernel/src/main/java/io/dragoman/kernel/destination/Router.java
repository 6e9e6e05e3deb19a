package io.dragoman.kernel.destination;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Assurance;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.backlog.Marks;
import io.dragoman.kernel.backlog.Parcel;
import io.dragoman.kernel.backlog.Shipment;
import io.dragoman.kernel.feed.Capacity;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.feed.Feed;
import io.dragoman.kernel.limit.Refused;
import io.dragoman.kernel.trace.Party;
import io.dragoman.kernel.trace.Story;
import io.dragoman.kernel.trace.TraceEvent.Step;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out {@link Plan}s. That cannot fail, so a send, or a whole transaction, reaches all its destinations or none. */
public final class Router {
    private static final Logger LOG = LoggerFactory.getLogger(Router.class);

    private final Facilities facilities;
    private final Destinations destinations;

    Router(Facilities facilities, Destinations destinations) {
        this.facilities = facilities;
        this.destinations = destinations;
    }

    /**
     * Adds the message to every backlog of the plan, and says whether its sender is owed a sync.
     *
     * @param guarded whether no consumer may see it before that sync
     */
    public boolean deliver(Plan plan, @Nullable ClientName sender, boolean guarded) {
        Story story = facilities.tracer().isOn() ? SendTrace.begin(facilities.tracer(), plan) : null;
        String dedupId = plan.controls.dedupId();
        if (dedupId != null && destinations.dedupIds().contains(plan.message.address(), dedupId)) {
            if (story != null) {
                story.tell(Step.DUPLICATE, null, "dropped, since the id " + dedupId + " was seen before");
            }
            // The first one may not be on disk yet.
            return true;
        }
        plan.countTraffic();
        long enqueuedBefore = facilities.traffic().enqueued;
        Plan.Stop watched = plan.controls.notifyFailure() == null ? null : plan.watchedElsewhere();
        long notice = plan.controls.notifyFailure() == null || watched != null
                ? 0
                : destinations.failureNotices().add(plan);
        Marks marks = notice == 0 ? plan.marks : new Marks(0, notice);
        List<Message> variants = new ArrayList<>(plan.stops.size());
        int entries = 0;
        for (Plan.Stop stop : plan.stops) {
            stop.junction().published++;
            if (stop.maxEntries() > 0) {
                variants.add(stop.message());
                entries += stop.maxEntries();
            }
        }
        Shipment shipment = new Shipment(
                variants, entries > 1 || (entries == 1 && variants.get(0).retain()));
        List<Parcel> apart = plan.transforming == null ? null : shipment.parcelsApart();
        boolean stored = false;
        boolean kept = false;
        int variant = 0;
        for (Plan.Stop stop : plan.stops) {
            if (stop.maxEntries() > 0) {
                boolean once = guarded || dedupId != null || stop.message().assurance() == Assurance.EXACTLY_ONCE;
                Arrival arrival = new Arrival(
                        facilities.storage().nextId(),
                        apart == null ? shipment.parcel(variant++) : apart.get(variant++),
                        stop.junction().rules,
                        once ? Entry.GUARDED : 0,
                        marks,
                        sender);
                if (story != null) {
                    SendTrace.arrives(facilities.tracer(), story, stop, arrival.id());
                }
                Export export = stop.export();
                stored |= export == null
                        ? arrive(stop, arrival, plan.controls.toAny())
                        : export.add(arrival, plan.controls.toAny(), stop.equals(watched));
                kept |= export != null || stop.retains() || stop.junction().keepsHistory;
            }
        }
        if (apart != null) {
            stored |= giveUp(plan, story);
        }
        kept |= stored || facilities.traffic().enqueued > enqueuedBefore;
        if (!kept && plan.sender != null) {
            facilities.traffic().unmatched++;
        }
        if (story != null) {
            SendTrace.end(facilities.journal(), story, plan, kept, stored);
        }
        stored |= (notice != 0 || dedupId != null) && plan.message.persistent();
        if (dedupId != null) {
            destinations.dedupIds().add(plan.message.address(), dedupId, stored);
        }
        return stored;
    }

    /**
     * Sends a client's message that the broker has promised to, however full its queues are. If it cannot go it is
     * dead-lettered, unless it was for a temporary destination.
     */
    public void insistOn(Message message, ClientName sender, Clearance rights) {
        try {
            Plan plan = destinations.planner().planUnchecked(message, Controls.of(message), rights);
            destinations.retained().requireRoom(plan.retainedBytes);
            deliver(plan, sender, true);
        } catch (Refused refused) {
            giveUp(message, refused);
        }
    }

    /** Dead-letters an acknowledged message that cannot go where it should, unless that was a temporary destination. */
    public void giveUp(Message message, Refused why) {
        if (!message.address().isTemporary()) {
            destinations.deadLetters().send(message, why.refusal().description());
        }
    }

    /** Tells any trace of a client's message that was refused. */
    public void refused(Message message, Party sender, Refusal why) {
        if (facilities.tracer().isOn()) {
            SendTrace.refused(facilities.tracer(), message, sender, why);
        }
    }

    /** Sends a queue's waiting message to another address, as one write, or throws {@link Refused}. */
    public void move(Feed queue, Entry entry, Address to) {
        Message moved = requireNonNull(entry.message()).toBuilder()
                .address(to)
                .retain(false)
                .build();
        move(queue, entry, destinations.planner().planMove(moved));
    }

    /** Like {@link #move}, back to where a dead letter was given up. */
    public void retry(Feed queue, Entry entry) {
        Message letter = requireNonNull(entry.message());
        move(queue, entry, destinations.planner().planRetry(DeadLetters.revived(letter), DeadLetters.routeOf(letter)));
    }

    /** Sends a dead letter or a failure notice, past every limit. If its routes refuse it, it goes to its queue alone. */
    void sendOwn(Message message) {
        Planner planner = destinations.planner();
        try {
            deliver(planner.planOwn(message), null, true);
        } catch (Refused refused) {
            if (message.address().isQueue() && !message.address().isTemporary()) {
                deliver(planner.planUnrouted(message), null, true);
            } else {
                LOG.debug("A notice was not sent: {}", refused.getMessage());
            }
        }
    }

    /** Sends an event, except to where there is no room for it. */
    void sendEvent(Message event) {
        try {
            Plan plan = destinations.planner().planOwn(event);
            plan.stops.removeIf(stop -> !hasRoom(stop));
            deliver(plan, null, false);
        } catch (Refused refused) {
            LOG.debug("An event was not sent: {}", refused.getMessage());
        }
    }

    /** Finds another subscription for a message whose own has ended. */
    void reassign(Entry orphan, Message message) {
        Junction junction;
        Feed holding;
        try {
            destinations.temporaries().requireExisting(message.address());
            junction = destinations.junctions().at(message.address());
            holding = junction.holds ? destinations.unclaimed().obtain(message.address()) : null;
        } catch (Refused refused) {
            LOG.debug("A message found no other subscription: {}", refused.getMessage());
            return;
        }
        Parcel parcel = new Shipment(List.of(message), false).parcel(0);
        Arrival arrival =
                new Arrival(facilities.storage().nextId(), parcel, junction.rules, Entry.GUARDED, orphan.marks(), null);
        destinations.anyOne().assign(arrival, junction, holding);
    }

    private void move(Feed queue, Entry entry, Plan plan) {
        plan.marks = entry.marks();
        queue.fates().moved(entry);
        deliver(plan, null, true);
    }

    /** Dead-letters the message for each route that it could not take, in the same write. Says whether to sync. */
    private boolean giveUp(Plan plan, @Nullable Story story) {
        boolean stored = false;
        for (Transforming.Failure each : plan.failures()) {
            Untransformed failure = each.cause();
            // Giving up one of these would make another like it, without end.
            boolean own = DeadLetters.isLetter(plan.message) || Events.isEventTopic(plan.message.address());
            destinations.planner().transformers().report(failure, own ? "did not take its route" : "was dead-lettered");
            if (story != null) {
                story.at(failure.message.address())
                        .tell(own ? Step.DISCARDED : Step.DEAD_LETTERED, null, failure.reason());
            }
            if (!own) {
                destinations.deadLetters().send(failure);
                stored |= failure.message.persistent();
            }
        }
        return stored;
    }

    private boolean arrive(Plan.Stop stop, Arrival arrival, boolean toAny) {
        Feed feed = stop.feed();
        if (feed != null && feed.isQueue()) {
            return arrival.enter(feed, 0);
        }
        boolean stored = false;
        if (stop.retains()) {
            destinations.retained().retain(arrival);
            stored = stop.message().persistent();
        }
        if (toAny) {
            return destinations.anyOne().deliver(arrival, stop.junction(), feed) || stored;
        }
        if (stop.junction().keepsHistory) {
            destinations.histories().add(arrival);
        }
        if (feed != null) {
            stored |= arrival.enter(feed, 0);
        }
        List<Interest> audience = stop.junction().audience;
        for (int i = 0; i < audience.size(); i++) {
            Interest interest = audience.get(i);
            if (arrival.isWantedBy(interest) && interest.feed().isFirstOffer(arrival.id())) {
                stored |= arrival.enter(interest, 0);
            }
        }
        return stored;
    }

    private static boolean hasRoom(Plan.Stop stop) {
        try {
            stop.requireRoom();
            Capacity capacity = stop.capacity();
            return capacity == null || capacity.admits(1, stop.message().footprint(), false);
        } catch (Refused full) {
            return false;
        }
    }
}

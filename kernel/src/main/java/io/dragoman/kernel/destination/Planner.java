package io.dragoman.kernel.destination;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.feed.Feed;
import io.dragoman.kernel.limit.Refused;
import io.dragoman.kernel.policy.Rules;
import io.dragoman.kernel.policy.Setting;
import io.dragoman.kernel.routing.Forward;
import io.dragoman.kernel.time.Timers;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Works out where a message goes: its address, and wherever routes lead. Planning may refuse, and adds no message, though
 * the destinations that it meets appear.
 */
public final class Planner {
    private final Facilities facilities;
    private final Destinations destinations;
    private final Transformers transformers;
    private final TransformingRoutes transformingRoutes;

    Planner(Facilities facilities, Destinations destinations) {
        this.facilities = facilities;
        this.destinations = destinations;
        transformers = new Transformers(facilities);
        transformingRoutes = new TransformingRoutes(this, transformers, facilities, destinations);
    }

    public Transformers transformers() {
        return transformers;
    }

    /** Makes a destination appear before its first message, or throws {@link Refused}. */
    public void declare(Address address) {
        requireOpenToClients(address);
        destinations.temporaries().requireExisting(address);
        destinations.junctions().at(address);
        if (address.isQueue()) {
            destinations.queues().obtain(address);
        }
    }

    /** Throws {@link Refused} for a message that would be refused whenever it was sent. */
    public void check(Message message) {
        requireOpenToClients(message.address());
        Controls.of(message);
    }

    /** Plans a client's message, or throws {@link Refused}. The limits of single queues are the caller's to heed. */
    public Plan plan(Message message, Clearance sender) {
        requireOpenToClients(message.address());
        Plan plan = planUnchecked(message, Controls.of(message), sender);
        // A sender that is promised nothing may not stay to see its message through, so that one is dead-lettered.
        if (plan.transforming != null && message.persistent() && plan.transforming.lacksTransformer()) {
            plan.waitAt(transformers.whileMissing());
        }
        if (message.mandatory() && plan.origin != null) {
            plan.requireTaker();
        }
        if (plan.controls.notifyFailure() != null) {
            destinations.failureNotices().requireRoom(plan);
        }
        destinations.retained().requireRoom(plan.retainedBytes);
        if (facilities.budget().isFilledTo(100)) {
            plan.requireMemory();
        }
        if (facilities.storeRoom().isFull()) {
            plan.heedFullStore();
        }
        if (!destinations.share().isWhole()) {
            plan.heedExports();
        }
        return plan;
    }

    /** Throws {@link Refused} unless these plans, which are to be carried out all or none, also fit together. */
    public void requireRoomTogether(List<Plan> plans) {
        destinations
                .retained()
                .requireRoom(
                        plans.stream().mapToLong(plan -> plan.retainedBytes).sum());
    }

    /**
     * Plans a message that an operator takes from a queue. It was delayed and checked for repeats when it first came, and
     * it needs no room in the store, since it leaves its old place.
     *
     * @throws Refused unless something would take it now
     */
    Plan planMove(Message message) {
        return planForOperator(message, plan -> visit(message, plan));
    }

    /**
     * The same for a dead letter that goes back to where it was given up. The routes from there have had it already, but
     * for one whose transformer failed: if that one's {@link Forward#key key} is given, the message takes it alone.
     */
    Plan planRetry(Message message, @Nullable String route) {
        return planForOperator(message, plan -> {
            Junction junction = destinations.junctions().at(message.address());
            if (route == null) {
                stopAt(junction, message, plan);
                return;
            }
            List<Detour> failed = junction.forwards.stream()
                    .filter(each -> each.forward().isTransforming()
                            && each.forward().key().equals(route))
                    .toList();
            if (failed.isEmpty()) {
                throw new Refused(Refusal.Reason.NOT_FOUND, "there is no longer a transformer on the route " + route);
            }
            follow(failed, message, plan);
        });
    }

    /** Plans with no regard for how full the broker is. It still refuses what has nowhere to go. */
    Plan planUnchecked(Message message, Controls controls, Clearance sender) {
        destinations.temporaries().requireExisting(message.address());
        Plan plan = new Plan(message, controls, sender);
        if (controls.dedupId() == null || !destinations.dedupIds().contains(message.address(), controls.dedupId())) {
            visit(controls.delayMillis() < 0 ? message : delayed(message, controls.delayMillis()), plan);
        }
        return plan;
    }

    /** Plans a message of the broker's own. A dead letter is not given up twice: if a route fails, it stays. */
    Plan planOwn(Message message) {
        Plan plan = planUnchecked(message, Controls.NONE, transformers.unknownSender());
        if (!plan.failures().isEmpty()
                && DeadLetters.isLetter(message)
                && plan.stops.stream()
                        .noneMatch(stop -> stop.message().address().equals(message.address()))) {
            stopAt(destinations.junctions().at(message.address()), message, plan);
        }
        return plan;
    }

    /** Plans a message for its queue alone, which is made past the limit if need be. */
    Plan planUnrouted(Message message) {
        Address address = message.address();
        Junction junction =
                destinations.junctions().unrouted(address, facilities.policies().at(address));
        Plan plan = new Plan(message, Controls.NONE, transformers.unknownSender());
        plan.add(
                junction.foreign
                        ? new Plan.Stop(
                                message, junction, null, destinations.exports().toward(address, junction.rules))
                        : new Plan.Stop(message, junction, destinations.queues().insistOn(address), null));
        return plan;
    }

    /** Plans a message from another partition, which has followed its routes, delayed it and checked it for repeats. */
    Plan planImport(Message message, boolean toAny, boolean watched) {
        destinations.temporaries().requireExisting(message.address());
        Controls controls =
                new Controls(-1, toAny, watched ? Controls.of(message).notifyFailure() : null, null);
        Plan plan = new Plan(message, controls, transformers.unknownSender());
        Junction junction = destinations.junctions().at(message.address());
        follow(junction.virtualForwards, message, plan);
        if (message.address().isQueue() && message.property(Property.REASON) != null) {
            // A dead letter must not be given up for want of a queue to hold it.
            destinations.queues().insistOn(message.address());
        }
        stopAt(junction, message, plan);
        destinations.retained().requireRoom(plan.retainedBytes);
        return plan;
    }

    private Plan planForOperator(Message message, Consumer<Plan> way) {
        requireOpenToClients(message.address());
        destinations.temporaries().requireExisting(message.address());
        Plan plan = new Plan(message, Controls.of(message).onlyAudience(), transformers.unknownSender());
        way.accept(plan);
        plan.requireTransformed();
        plan.requireTaker();
        plan.heedExports();
        plan.requireRoomNow();
        return plan;
    }

    void visit(Message message, Plan plan) {
        Address address = message.address();
        Junction junction = destinations.junctions().at(address);
        if (plan.origin == null) {
            plan.origin = junction.station;
        }
        Message typed = junction.adjusts ? typed(message, junction.rules) : message;
        if (follow(junction.forwards, typed, plan)) {
            return;
        }
        follow(junction.virtualForwards, typed, plan);
        stopAt(junction, typed, plan);
    }

    private void stopAt(Junction junction, Message typed, Plan plan) {
        Address address = typed.address();
        Feed feed = null;
        Export export = null;
        if (junction.foreign) {
            export = destinations.exports().toward(address, junction.rules);
        } else if (address.isQueue()) {
            feed = destinations.queues().obtain(address);
        } else if (junction.holds && (junction.audience.isEmpty() || plan.controls.toAny())) {
            feed = destinations.unclaimed().obtain(address);
        }
        Plan.Stop stop =
                new Plan.Stop(junction.adjusts ? withTtl(typed, junction.rules) : typed, junction, feed, export);
        if (stop.retains()) {
            plan.retainedBytes += destinations.retained().growthFrom(typed);
        }
        plan.add(stop);
    }

    /** Says whether one of them moved the message. */
    private boolean follow(List<Detour> forwards, Message message, Plan plan) {
        boolean moved = false;
        for (int i = 0; i < forwards.size(); i++) {
            Detour detour = forwards.get(i);
            Forward forward = detour.forward();
            if (forward.isTransforming()) {
                moved |= transformingRoutes.follow(detour, message, plan) && forward.moves();
            } else if (forward.selects(message)) {
                moved |= forward.moves();
                takeLegs(detour, message, plan);
            }
        }
        return moved;
    }

    void takeLegs(Detour detour, Message message, Plan plan) {
        for (Detour.Leg leg : detour.legs()) {
            if (plan.reachesFirst(leg)) {
                destinations.temporaries().requireExisting(leg.target());
                visit(detour.forward().apply(message, leg.target()), plan);
            }
        }
    }

    Message delayed(Message message, long delayMillis) {
        long dueAt = Timers.plus(facilities.timers().now(), delayMillis);
        return message.toBuilder()
                .notBefore(Math.max(message.notBefore(), dueAt))
                .build();
    }

    /** A delayed message's time to live starts when its delay ends. */
    private Message withTtl(Message message, Rules rules) {
        long ttlMillis = rules.millis(Setting.TTL);
        if (ttlMillis == 0 || message.expiresAt() != 0) {
            return message;
        }
        long start = Math.max(facilities.timers().now(), message.notBefore());
        return message.toBuilder().expiresAt(Timers.plus(start, ttlMillis)).build();
    }

    private static Message typed(Message message, Rules rules) {
        Body body = message.body();
        boolean text = body.isUntyped()
                && switch (rules.get(Setting.UNTYPED_BODY)) {
                    case BYTES -> false;
                    case TEXT -> true;
                    case DETECT -> hasNoControlCharacters(body.content());
                };
        return text ? message.toBuilder().body(Body.text(body.content())).build() : message;
    }

    private static boolean hasNoControlCharacters(Bytes bytes) {
        for (int i = bytes.offset(); i < bytes.offset() + bytes.length(); i++) {
            byte next = bytes.array()[i];
            if (next == 0x7F || (next >= 0 && next < ' ' && next != '\t' && next != '\n' && next != '\r')) {
                return false;
            }
        }
        return true;
    }

    static void requireOpenToClients(Address address) {
        if (Events.isEventTopic(address)) {
            throw new Refused(Refusal.Reason.NOT_ALLOWED, "only the broker sends to " + address);
        }
    }
}

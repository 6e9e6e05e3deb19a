package io.dragoman.kernel.destination;

import io.dragoman.api.message.Address;
import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.limit.Refused;
import io.dragoman.kernel.policy.Policies;
import io.dragoman.kernel.routing.RouteTable;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Remembers what matches the addresses lately sent to, within a budget. */
public final class Junctions {
    private static final int JUNCTION_BYTES = 200;
    private static final int FORWARD_BYTES = 400;
    private static final int MATCH_BYTES = 8;

    private final RouteTable routes;
    private final Policies policies;
    private final Interests interests;
    private final VirtualTopics virtualTopics;
    private final Consumer<Address> newTopics;
    private final long limitBytes;
    private final Map<Address, Junction> oldestFirst = new LinkedHashMap<>();
    private long usedBytes;

    /** The consumer hears of each topic just before it is remembered. */
    Junctions(
            Facilities facilities,
            RouteTable routes,
            Interests interests,
            VirtualTopics virtualTopics,
            Consumer<Address> newTopics) {
        this.routes = routes;
        this.policies = facilities.policies();
        this.interests = interests;
        this.virtualTopics = virtualTopics;
        this.newTopics = newTopics;
        limitBytes = facilities.budget().unitBytes() / 2;
    }

    /** The addresses remembered. */
    Set<Address> addresses() {
        return Collections.unmodifiableSet(oldestFirst.keySet());
    }

    /** How many messages reached the topic while it has been remembered. */
    public long published(Address topic) {
        Junction junction = oldestFirst.get(topic);
        return junction == null ? 0 : junction.published;
    }

    Junction at(Address address) {
        Junction junction = oldestFirst.get(address);
        if (junction == null) {
            junction = make(address);
            if (!address.isQueue()) {
                newTopics.accept(address);
            }
            oldestFirst.put(address, junction);
        }
        if (refresh(address, junction)) {
            reweigh(address, junction);
        }
        return junction;
    }

    /** One that is not remembered here. Its keeper must {@link #refresh} it. */
    Junction make(Address address) {
        try {
            return new Junction(policies.at(address), routes.forwardsFrom(address));
        } catch (IllegalArgumentException e) {
            throw new Refused(Refusal.Reason.INVALID, "a route from " + address + " leads nowhere: " + e.getMessage());
        }
    }

    /** Says whether it was out of date. */
    boolean refresh(Address address, Junction junction) {
        long generation = interests.generation() + virtualTopics.generation();
        if (junction.generation == generation) {
            return false;
        }
        junction.generation = generation;
        if (!address.isQueue()) {
            junction.audience = interests.matching(address);
            junction.virtualForwards = virtualTopics.forwardsFrom(address);
        }
        return true;
    }

    void forget(Address address) {
        Junction junction = oldestFirst.remove(address);
        usedBytes -= junction == null ? 0 : junction.bytes;
    }

    private void reweigh(Address address, Junction junction) {
        usedBytes -= junction.bytes;
        junction.bytes = JUNCTION_BYTES
                + address.name().length()
                + (junction.forwards.size() + junction.virtualForwards.size())
                        * (FORWARD_BYTES + 3L * address.name().length())
                + (long) junction.audience.size() * MATCH_BYTES;
        usedBytes += junction.bytes;
        for (Iterator<Junction> all = oldestFirst.values().iterator(); usedBytes > limitBytes && all.hasNext(); ) {
            usedBytes -= all.next().bytes;
            all.remove();
        }
    }
}

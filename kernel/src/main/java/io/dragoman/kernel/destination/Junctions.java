package io.dragoman.kernel.destination;

import io.dragoman.api.message.Address;
import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.routing.Forward;
import io.dragoman.kernel.routing.RouteTable;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Remembers which routes and interests match the addresses lately sent to, within a budget. */
public final class Junctions {
    private static final int JUNCTION_BYTES = 200;
    private static final int FORWARD_BYTES = 400;
    private static final int MATCH_BYTES = 8;

    private final RouteTable routes;
    private final Interests interests;
    private final long limitBytes;
    private final Map<Address, Junction> oldestFirst = new LinkedHashMap<>();
    private long usedBytes;

    Junctions(RouteTable routes, Interests interests, long limitBytes) {
        this.routes = routes;
        this.interests = interests;
        this.limitBytes = limitBytes;
    }

    /** The addresses remembered. */
    public Set<Address> addresses() {
        return Collections.unmodifiableSet(oldestFirst.keySet());
    }

    /** How many messages reached the topic while it has been remembered. */
    public long published(Address topic) {
        Junction junction = oldestFirst.get(topic);
        return junction == null ? 0 : junction.published;
    }

    /** A junction that no route leaves and no interest matches. */
    static Junction unrouted() {
        return new Junction(List.of());
    }

    Junction at(Address address) {
        Junction junction = oldestFirst.get(address);
        if (junction == null) {
            junction = new Junction(forwardsFrom(address));
            oldestFirst.put(address, junction);
        }
        if (junction.generation != interests.generation()) {
            junction.generation = interests.generation();
            junction.audience = address.isQueue() ? List.of() : interests.matching(address);
            reweigh(address, junction);
        }
        return junction;
    }

    private List<Forward> forwardsFrom(Address address) {
        try {
            return routes.forwardsFrom(address);
        } catch (IllegalArgumentException e) {
            throw new Refused(Refusal.Reason.INVALID, "a route from " + address + " leads nowhere: " + e.getMessage());
        }
    }

    private void reweigh(Address address, Junction junction) {
        usedBytes -= junction.bytes;
        junction.bytes = JUNCTION_BYTES
                + address.name().length()
                + junction.forwards.size()
                        * (FORWARD_BYTES + 3L * address.name().length())
                + (long) junction.audience.size() * MATCH_BYTES;
        usedBytes += junction.bytes;
        for (Iterator<Junction> all = oldestFirst.values().iterator(); usedBytes > limitBytes && all.hasNext(); ) {
            usedBytes -= all.next().bytes;
            all.remove();
        }
    }

    /** What matches one address. */
    static final class Junction {
        final List<Forward> forwards;
        List<Interest> audience = List.of();
        long published;

        private long generation;
        private long bytes;

        private Junction(List<Forward> forwards) {
            this.forwards = forwards;
        }
    }
}

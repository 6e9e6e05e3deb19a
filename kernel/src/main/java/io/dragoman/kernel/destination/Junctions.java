package io.dragoman.kernel.destination;

import io.dragoman.api.message.Address;
import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.limit.Refused;
import io.dragoman.kernel.partition.Share;
import io.dragoman.kernel.policy.Policies;
import io.dragoman.kernel.policy.Rules;
import io.dragoman.kernel.routing.RouteTable;
import io.dragoman.kernel.trace.Traffic;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Remembers what matches the addresses lately sent to, within a budget. */
public final class Junctions {
    private static final int JUNCTION_BYTES = 200;
    private static final int FORWARD_BYTES = 500;
    private static final int MATCH_BYTES = 8;

    private final Traffic traffic;
    private final Policies policies;
    private final Share share;
    private final Interests interests;
    private final VirtualTopics virtualTopics;
    private final Consumer<Address> newTopics;
    private final long limitBytes;
    private final Map<Address, Junction> oldestFirst = new LinkedHashMap<>();
    private RouteTable routes;
    private int edition;
    private long usedBytes;

    /** The consumer hears of each topic just before it is remembered. */
    Junctions(
            Facilities facilities,
            RouteTable routes,
            Share share,
            Interests interests,
            VirtualTopics virtualTopics,
            Consumer<Address> newTopics) {
        this.routes = routes;
        this.share = share;
        this.traffic = facilities.traffic();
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
        if (junction == null || junction.edition != edition) {
            junction = renew(address, junction);
        }
        if (refresh(address, junction)) {
            reweigh(address, junction);
        }
        return junction;
    }

    /** One that is not remembered here. Its keeper must {@link #refresh} it. */
    Junction make(Address address) {
        try {
            return new Junction(
                    policies.at(address),
                    Detour.all(routes.forwardsFrom(address), address, traffic),
                    traffic.stationAt(address),
                    edition,
                    !share.has(address));
        } catch (IllegalArgumentException e) {
            throw new Refused(Refusal.Reason.INVALID, "a route from " + address + " leads nowhere: " + e.getMessage());
        }
    }

    /** Like {@link #make}, but with no routes. */
    Junction unrouted(Address address, Rules rules) {
        return new Junction(rules, List.of(), traffic.stationAt(address), edition, !share.has(address));
    }

    /** The routes or the policies have changed. Each junction is made again when it is next used. */
    void reroute(RouteTable newRoutes) {
        // An address that is not used again would keep its transformers, and with them a plugin that has gone.
        if (routes.routes().stream().anyMatch(route -> !route.transforms().isEmpty())) {
            oldestFirst.values().forEach(junction -> junction.forwards = List.of());
        }
        routes = newRoutes;
        edition++;
        traffic.forgetRoutes();
    }

    /** Says whether it was out of date. */
    boolean refresh(Address address, Junction junction) {
        long generation = interests.generation() + virtualTopics.generation();
        if (junction.generation == generation) {
            return false;
        }
        junction.generation = generation;
        if (!address.isQueue() && !junction.foreign) {
            junction.audience = interests.matching(address);
            junction.virtualForwards = Detour.all(virtualTopics.forwardsFrom(address), address, traffic);
        }
        return true;
    }

    void forget(Address address) {
        Junction junction = oldestFirst.remove(address);
        usedBytes -= junction == null ? 0 : junction.bytes;
    }

    private Junction renew(Address address, @Nullable Junction outdated) {
        Junction junction = make(address);
        if (outdated != null) {
            junction.published = outdated.published;
            junction.bytes = outdated.bytes;
        } else if (!address.isQueue() && !junction.foreign) {
            newTopics.accept(address);
        }
        oldestFirst.put(address, junction);
        return junction;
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

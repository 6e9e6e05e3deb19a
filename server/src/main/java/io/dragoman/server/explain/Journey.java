package io.dragoman.server.explain;

import io.dragoman.api.message.Address;
import io.dragoman.kernel.routing.Forward;
import io.dragoman.kernel.routing.RouteTable;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The addresses that the routes can take a message to, when nothing is known of what their selectors will say. */
public final class Journey {
    private final RouteTable routes;
    private final Map<Address, List<Forward>> forwards = new LinkedHashMap<>();
    private final Map<Address, Boolean> surelyReached = new HashMap<>();

    /** Whether a destination gets the message. */
    public enum Arrival {
        ALWAYS,
        /** That depends on a selector. */
        SOMETIMES,
        /** A route moves it on. */
        NEVER
    }

    /** One address on the way, and the routes that lead on from it. */
    public record Stop(Address address, Arrival arrival, List<Forward> forwards) {}

    private Journey(RouteTable routes) {
        this.routes = routes;
    }

    /**
     * Each address once, in the order in which the broker comes to them.
     *
     * @throws IllegalArgumentException if captured segments make a target that is no address
     */
    public static List<Stop> from(Address start, RouteTable routes) {
        Journey journey = new Journey(routes);
        journey.visit(start, true);
        return journey.forwards.entrySet().stream()
                .map(step -> new Stop(step.getKey(), journey.arrival(step.getKey(), step.getValue()), step.getValue()))
                .toList();
    }

    private void visit(Address address, boolean surely) {
        Boolean before = surelyReached.get(address);
        if (before != null && (before || !surely)) {
            return;
        }
        surelyReached.put(address, surely);
        for (Forward forward : forwards.computeIfAbsent(address, routes::forwardsFrom)) {
            forward.targets().forEach(target -> visit(target, surely && takesAll(forward)));
        }
    }

    private Arrival arrival(Address address, List<Forward> onwards) {
        if (onwards.stream().anyMatch(forward -> forward.moves() && takesAll(forward))) {
            return Arrival.NEVER;
        }
        boolean surely = Boolean.TRUE.equals(surelyReached.get(address));
        return surely && onwards.stream().noneMatch(Forward::moves) ? Arrival.ALWAYS : Arrival.SOMETIMES;
    }

    private static boolean takesAll(Forward forward) {
        return forward.route() == null || forward.route().selector() == null;
    }
}

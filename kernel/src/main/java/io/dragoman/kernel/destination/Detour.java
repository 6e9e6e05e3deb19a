package io.dragoman.kernel.destination;

import io.dragoman.api.message.Address;
import io.dragoman.kernel.routing.Forward;
import io.dragoman.kernel.trace.Traffic;
import java.util.ArrayList;
import java.util.List;

/** A route at one address, with a leg to each of its targets. */
record Detour(Forward forward, List<Leg> legs) {
    /** One hop that a message can make, and its counter. */
    record Leg(Forward forward, Address from, Address target, Traffic.Arrow arrow) {}

    /** A leg to an address that a transformer chose. It is counted with the first of the route's own. */
    Leg legTo(Address target) {
        return new Leg(forward, legs.get(0).from(), target, legs.get(0).arrow());
    }

    static List<Detour> all(List<Forward> forwards, Address from, Traffic traffic) {
        if (forwards.isEmpty()) {
            return List.of();
        }
        List<Detour> detours = new ArrayList<>(forwards.size());
        for (Forward forward : forwards) {
            List<Leg> legs = new ArrayList<>(forward.targets().size());
            for (Address target : forward.targets()) {
                legs.add(new Leg(forward, from, target, traffic.arrow(from, forward.name(), target, legs.isEmpty())));
            }
            detours.add(new Detour(forward, legs));
        }
        return detours;
    }
}

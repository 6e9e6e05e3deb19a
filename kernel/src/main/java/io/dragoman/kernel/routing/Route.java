package io.dragoman.kernel.routing;

import io.dragoman.kernel.selector.Selector;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A rule that passes messages on to other destinations.
 *
 * @param move whether the destination that they were sent to goes without them
 * @param transforms change a message, in this order, before anything else of the route applies
 * @param selector limits the route to the messages that it matches
 * @param group replaces their group
 * @param properties are added in this order, in place of any with the same names
 * @param contentType is given to those that have none; a textual one makes a body of bytes text
 * @param persistent makes them all persistent
 */
public record Route(
        RouteSource from,
        List<Target> to,
        boolean move,
        List<Transform> transforms,
        @Nullable Selector selector,
        @Nullable Template group,
        Map<String, Template> properties,
        @Nullable String contentType,
        boolean persistent) {
    /** A route that only copies or moves. */
    public static Route plain(RouteSource from, List<Target> to, boolean move) {
        return new Route(from, to, move, List.of(), null, null, Map.of(), null, false);
    }

    /** This route with these transformers in place of its own. */
    public Route transformedBy(List<Transform> others) {
        return new Route(from, to, move, others, selector, group, properties, contentType, persistent);
    }
}

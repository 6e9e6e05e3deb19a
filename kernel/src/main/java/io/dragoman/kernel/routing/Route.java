package io.dragoman.kernel.routing;

import io.dragoman.kernel.selector.Selector;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A rule that passes messages on to other destinations.
 *
 * @param move whether the destination that they were sent to goes without them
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
        @Nullable Selector selector,
        @Nullable Template group,
        Map<String, Template> properties,
        @Nullable String contentType,
        boolean persistent) {}

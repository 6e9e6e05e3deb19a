package io.dragoman.kernel;

import io.dragoman.kernel.routing.Route;
import io.dragoman.kernel.routing.RouteSource;
import java.util.List;
import java.util.Map;

/** Routes for tests. */
final class Routings {
    private Routings() {}

    static Route copying(String from, String to) {
        return route(from, to, false);
    }

    static Route moving(String from, String to) {
        return route(from, to, true);
    }

    private static Route route(String from, String to, boolean move) {
        RouteSource source = RouteSource.parse(from);
        return new Route(source, List.of(source.target(to)), move, null, null, Map.of(), null, false);
    }
}

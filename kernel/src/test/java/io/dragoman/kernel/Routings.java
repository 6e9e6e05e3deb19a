package io.dragoman.kernel;

import io.dragoman.kernel.routing.Route;
import io.dragoman.kernel.routing.RouteSource;
import java.util.List;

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
        return Route.plain(source, List.of(source.target(to)), move);
    }
}

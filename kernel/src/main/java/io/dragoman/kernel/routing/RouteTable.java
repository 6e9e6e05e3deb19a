package io.dragoman.kernel.routing;

import static java.util.stream.Collectors.joining;

import io.dragoman.api.message.Address;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** All the routes of a broker, known to hold no cycle. Immutable. */
public final class RouteTable {
    private final List<Route> routes;
    private final PatternTree<BitSet> indexesBySource = new PatternTree<>();

    public int size() {
        return routes.size();
    }

    /** In the order in which they were written. */
    public List<Route> routes() {
        return routes;
    }

    private RouteTable(List<Route> routes) {
        this.routes = List.copyOf(routes);
        for (int i = 0; i < routes.size(); i++) {
            BitSet indexes = indexesBySource.get(routes.get(i).from().pattern());
            if (indexes == null) {
                indexes = new BitSet();
                indexesBySource.put(routes.get(i).from().pattern(), indexes);
            }
            indexes.set(i);
        }
    }

    /** Throws {@link RouteCycleException} if a message could come back to a route, whatever the selectors say. */
    public static RouteTable of(List<Route> routes) {
        RouteTable table = new RouteTable(routes);
        BitSet cleared = new BitSet();
        for (int i = 0; i < routes.size(); i++) {
            table.refuseCycleFrom(i, new ArrayList<>(), cleared);
        }
        return table;
    }

    /**
     * What the routes do to a message at this address, in the order in which they were written.
     *
     * @throws IllegalArgumentException if the captured segments make a target that is no address
     */
    public List<Forward> forwardsFrom(Address address) {
        BitSet matching = new BitSet();
        indexesBySource.forEachMatching(address, matching::or);
        return matching.isEmpty()
                ? List.of()
                : matching.stream()
                        .mapToObj(i -> Forward.of(routes.get(i), i + 1, address))
                        .toList();
    }

    private void refuseCycleFrom(int index, List<Integer> path, BitSet cleared) {
        if (path.contains(index)) {
            String loop = path.subList(path.indexOf(index), path.size()).stream()
                    .map(step -> routes.get(step).from() + " -> ")
                    .collect(joining());
            throw new RouteCycleException(
                    path.get(path.size() - 1), loop + routes.get(index).from());
        }
        if (cleared.get(index)) {
            return;
        }
        path.add(index);
        for (int next = 0; next < routes.size(); next++) {
            if (feeds(routes.get(index), routes.get(next))) {
                refuseCycleFrom(next, path, cleared);
            }
        }
        path.remove(path.size() - 1);
        cleared.set(index);
    }

    private static boolean feeds(Route first, Route second) {
        return first.to().stream()
                .anyMatch(target -> target.mayMatch(second.from().pattern()));
    }
}

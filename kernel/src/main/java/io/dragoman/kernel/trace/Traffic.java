package io.dragoman.kernel.trace;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Dialect;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts what passes through one kernel, in a bounded number of plain fields. Confined to the kernel's thread. */
public final class Traffic {
    static final int MAX_PROTOCOLS = 16;

    private static final int MAX_STATIONS = 32;
    private static final int MAX_SEGMENT_LENGTH = 100;

    // Totals since the start. Their owners add to them directly.
    public long enqueued;
    public long acknowledged;
    public long expired;
    public long discarded;
    public long deadLettered;
    public long unmatched;

    private final List<String> protocols = new ArrayList<>();
    private final Map<String, Station> stations = new LinkedHashMap<>();
    private final Station otherQueues = new Station(Address.Kind.QUEUE, null);
    private final Station otherTopics = new Station(Address.Kind.TOPIC, null);
    private final Map<Way, Arrow> arrows = new LinkedHashMap<>();

    /** The messages that one route took from one station to another. */
    public static final class Arrow {
        public long messages;
    }

    public Party party(String protocol, String clientId, @Nullable Dialect dialect) {
        String counted = protocols.contains(protocol) || protocols.size() < MAX_PROTOCOLS - 1 ? protocol : "other";
        if (!protocols.contains(counted)) {
            protocols.add(counted);
        }
        return new Party(protocol, protocols.indexOf(counted), clientId, dialect);
    }

    /** Callers keep the answer, which is too dear to find for each message. */
    public Station stationAt(Address address) {
        int dot = address.name().indexOf('.');
        String segment = dot < 0 ? address.name() : address.name().substring(0, dot);
        String key = address.kind().scheme() + segment;
        Station station = stations.get(key);
        if (station == null) {
            if (stations.size() == MAX_STATIONS || segment.length() > MAX_SEGMENT_LENGTH) {
                return address.isQueue() ? otherQueues : otherTopics;
            }
            station = new Station(address.kind(), segment);
            stations.put(key, station);
        }
        station.deep |= dot >= 0;
        return station;
    }

    /**
     * The counter for one of a route's targets.
     *
     * @param first whether it is the route's first target, which also counts what enters the route
     */
    public Arrow arrow(Address from, String route, Address to, boolean first) {
        return arrows.computeIfAbsent(new Way(stationAt(from), route, stationAt(to), first), unused -> new Arrow());
    }

    public void forgetRoutes() {
        arrows.clear();
    }

    public Map<String, Long> receivedByProtocol() {
        return byProtocol(station -> station.received);
    }

    public Map<String, Long> deliveredByProtocol() {
        return byProtocol(station -> station.delivered);
    }

    public Flow flow() {
        Map<List<Flow.Node>, Long> counts = new LinkedHashMap<>();
        for (Station station : allStations()) {
            for (int slot = 0; slot < protocols.size(); slot++) {
                counts.put(List.of(node("sender", protocols.get(slot)), station.node()), station.received[slot]);
                counts.put(List.of(station.node(), node("receiver", protocols.get(slot))), station.delivered[slot]);
            }
        }
        arrows.forEach((way, arrow) -> {
            Flow.Node route = node("route", way.route);
            counts.merge(List.of(way.from.node(), route), way.first ? arrow.messages : 0, Long::sum);
            counts.merge(List.of(route, way.to.node()), arrow.messages, Long::sum);
        });
        counts.values().removeIf(messages -> messages == 0);
        return new Flow(
                counts.keySet().stream().flatMap(List::stream).distinct().toList(),
                counts.entrySet().stream()
                        .map(each -> new Flow.Edge(
                                each.getKey().get(0).id(), each.getKey().get(1).id(), each.getValue()))
                        .toList());
    }

    private static Flow.Node node(String kind, String label) {
        return new Flow.Node(kind + ":" + label, kind, label);
    }

    private Map<String, Long> byProtocol(Function<Station, long[]> counters) {
        Map<String, Long> sums = new TreeMap<>();
        for (Station station : allStations()) {
            for (int slot = 0; slot < protocols.size(); slot++) {
                sums.merge(protocols.get(slot), counters.apply(station)[slot], Long::sum);
            }
        }
        return sums;
    }

    private List<Station> allStations() {
        return Stream.concat(stations.values().stream(), Stream.of(otherTopics, otherQueues))
                .toList();
    }

    private record Way(Station from, String route, Station to, boolean first) {}
}

package io.dragoman.kernel.trace;

import java.util.List;

/** Protocols, routes and groups of destinations, with the messages that have passed between them. */
public record Flow(List<Node> nodes, List<Edge> edges) {
    /** Its kind is sender, topic, queue, route or receiver. */
    public record Node(String id, String kind, String label) {}

    /** An arrow between the nodes with these ids. */
    public record Edge(String from, String to, long messages) {}
}

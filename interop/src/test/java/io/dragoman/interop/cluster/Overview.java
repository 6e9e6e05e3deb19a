package io.dragoman.interop.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import io.dragoman.interop.support.Cluster;
import java.util.Set;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** The cluster as one node's admin port shows it at one moment. */
record Overview(JsonNode status) {
    private static final Set<String> VOTING = Set.of("leader", "follower");

    static Overview of(Cluster cluster, String node) {
        return new Overview(cluster.node(node).admin("/api/v1/cluster"));
    }

    /** Null while it has none. */
    String leaderOf(int partition) {
        return status.get("partitions").get(partition).get("leader").textValue();
    }

    boolean reaches(String node) {
        return each(status.get("members"))
                .anyMatch(member -> member.get("name").asText().equals(node)
                        && member.get("reachable").asBoolean());
    }

    /** Whether every group has a leader and all its voters, and hears from them. */
    boolean isWhole() {
        return status.get("unsettled").asInt() == 0
                && Stream.concat(each(status.get("partitions")), Stream.of(status.get("register")))
                        .flatMap(group -> each(group.get("replicas")))
                        .allMatch(replica -> VOTING.contains(replica.get("role").asText()));
    }

    private static Stream<JsonNode> each(JsonNode array) {
        return StreamSupport.stream(array.spliterator(), false);
    }
}

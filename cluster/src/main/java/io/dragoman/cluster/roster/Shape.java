package io.dragoman.cluster.roster;

import io.dragoman.kernel.partition.Partitioning;
import java.util.Map;

/**
 * How a cluster divides and copies its data. It is fixed when the cluster is founded.
 *
 * @param replicas how many nodes hold each partition
 */
public record Shape(Partitioning partitioning, int replicas) {
    private static final int FEWEST_REGISTER_REPLICAS = 3;

    public int partitions() {
        return partitioning.count();
    }

    /** The group after the partitions', which keeps the {@link Roster}. */
    public int register() {
        return partitions();
    }

    public int groups() {
        return partitions() + 1;
    }

    /** For operators. */
    public String nameOf(int group) {
        return group == register() ? "the register" : "partition " + group;
    }

    int replicasOf(int group) {
        return group == register() ? Math.max(replicas, FEWEST_REGISTER_REPLICAS) : replicas;
    }

    /** By their configuration keys. */
    Map<String, String> settings() {
        return Map.of(
                "partitions",
                "" + partitions(),
                "replicas",
                "" + replicas,
                "topic_segments",
                "" + partitioning.topicSegments());
    }
}

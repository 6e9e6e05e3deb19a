package io.dragoman.admin;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A cluster, as one node sees it.
 *
 * @param id null until the node has joined
 * @param version rises with each change of the members
 * @param trouble why the node serves no clients; null if it does
 * @param replicas how many nodes are to hold each partition
 * @param register the group that keeps the list of members
 */
public record ClusterStatus(
        String node,
        @Nullable String id,
        long version,
        @Nullable String trouble,
        int replicas,
        List<Member> members,
        List<Group> partitions,
        Group register) {
    /**
     * One node.
     *
     * @param advertised where its clients reach it, if it says
     * @param sentBytes to other nodes since it started; null while it is out of reach
     * @param complaint why it and this node refuse each other
     * @param differsIn the settings that it has otherwise than this node
     */
    public record Member(
            String name,
            String address,
            @Nullable String advertised,
            Standing state,
            @Nullable Long sentBytes,
            @Nullable String complaint,
            List<String> differsIn) {
        boolean isReachable() {
            return sentBytes != null;
        }
    }

    /** How far a node belongs to the cluster. */
    public enum Standing {
        JOINING,
        ACTIVE,
        DRAINING,
        DRAINED,
        LEAVING
    }

    /**
     * The replicas of a partition, or of the register.
     *
     * @param settled whether it has a leader, and is on the nodes that it is to be on
     */
    public record Group(@Nullable String leader, long term, boolean settled, List<Replica> replicas) {}

    /**
     * One node's copy, as the leader sees it.
     *
     * @param lagEntries how much of the log it is not known to have; null if that is not known
     * @param transferPercent how far the copying of the whole store to it has come; null unless that is under way
     */
    public record Replica(
            String node,
            Role role,
            @Nullable Long lagEntries,
            @Nullable Integer transferPercent) {}

    /** What a replica does. A planned one is yet to be made. */
    public enum Role {
        LEADER,
        FOLLOWER,
        CATCHING_UP,
        SILENT,
        LEAVING,
        PLANNED,
        UNKNOWN
    }

    long ledBy(String member) {
        return partitions.stream()
                .filter(partition -> member.equals(partition.leader))
                .count();
    }

    long heldBy(String member) {
        return partitions.stream()
                .filter(partition -> partition.replicas.stream()
                        .anyMatch(replica -> replica.node.equals(member) && replica.role != Role.PLANNED))
                .count();
    }

    /** How many groups, the register too, are not settled. */
    long unsettled() {
        return partitions.stream().filter(partition -> !partition.settled).count() + (register.settled ? 0 : 1);
    }

    /** What needs an operator's attention, each as a sentence. */
    List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        if (trouble != null) {
            warnings.add(node + " is not serving: " + trouble + ".");
        }
        for (Member member : members) {
            if (member.complaint != null) {
                warnings.add("No link with " + member.name + ": " + member.complaint + ".");
            } else if (!member.isReachable()) {
                warnings.add(member.name + " is out of reach.");
            }
            if (!member.differsIn.isEmpty()) {
                warnings.add(member.name + " has other " + String.join(" and ", member.differsIn) + " than " + node
                        + ". Give all nodes the same, and reload each.");
            }
        }
        List<String> leaderless = IntStream.range(0, partitions.size())
                .filter(index -> partitions.get(index).leader == null)
                .mapToObj(String::valueOf)
                .toList();
        if (!leaderless.isEmpty()) {
            warnings.add("These partitions have no leader within reach: " + String.join(", ", leaderless) + ".");
        }
        if (register.leader == null) {
            warnings.add("The register has no leader within reach, so the members cannot be changed.");
        }
        return warnings;
    }
}

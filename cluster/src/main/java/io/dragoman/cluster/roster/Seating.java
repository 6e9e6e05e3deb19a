package io.dragoman.cluster.roster;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Spreads the partitions' replicas, and then their leaders, evenly over some nodes, moving as few as it can. */
final class Seating {
    private final List<String> peers;
    private final List<List<String>> partitions;

    private Seating(List<String> peers, List<List<String>> partitions) {
        this.peers = peers;
        this.partitions = partitions;
    }

    /** The voters of each group, with its leader first. There is at least one peer. */
    static List<List<String>> arrange(Shape shape, List<String> peers, List<Assignment> before) {
        List<List<String>> groups = new ArrayList<>();
        for (Assignment earlier : before) {
            groups.add(
                    earlier.peers().stream().filter(peers::contains).collect(Collectors.toCollection(ArrayList::new)));
        }
        Seating seating = new Seating(peers, groups.subList(0, shape.partitions()));
        for (int group = 0; group < groups.size(); group++) {
            seating.fill(groups.get(group), Math.min(shape.replicasOf(group), peers.size()));
        }
        boolean moved = true;
        while (moved) {
            moved = seating.moveReplica() || seating.moveLead();
        }
        return groups.stream().map(List::copyOf).toList();
    }

    private void fill(List<String> voters, int count) {
        while (voters.size() < count) {
            voters.add(peers.stream()
                    .filter(peer -> !voters.contains(peer))
                    .min(Comparator.comparingLong(this::replicasOn))
                    .orElseThrow());
        }
    }

    private boolean moveReplica() {
        String most = Collections.max(peers, Comparator.comparingLong(this::replicasOn));
        String fewest = Collections.min(peers, Comparator.comparingLong(this::replicasOn));
        if (replicasOn(most) - replicasOn(fewest) < 2) {
            return false;
        }
        List<String> voters = partitions.stream()
                .filter(each -> each.contains(most) && !each.contains(fewest))
                .max(Comparator.comparingInt(each -> each.indexOf(most)))
                .orElseThrow();
        voters.set(voters.indexOf(most), fewest);
        return true;
    }

    /** Passes a lead along a chain of nodes that share partitions, to one that has at least two fewer. */
    private boolean moveLead() {
        return peers.stream().anyMatch(peer -> passLead(peer, leadsOn(peer) - 2, new HashSet<>(Set.of(peer))));
    }

    private boolean passLead(String from, long fewEnough, Set<String> visited) {
        for (List<String> voters : partitions) {
            for (int i = 1; voters.get(0).equals(from) && i < voters.size(); i++) {
                String to = voters.get(i);
                if (visited.add(to) && (leadsOn(to) <= fewEnough || passLead(to, fewEnough, visited))) {
                    Collections.swap(voters, 0, i);
                    return true;
                }
            }
        }
        return false;
    }

    private long replicasOn(String peer) {
        return partitions.stream().filter(voters -> voters.contains(peer)).count();
    }

    private long leadsOn(String peer) {
        return partitions.stream().filter(voters -> voters.get(0).equals(peer)).count();
    }
}

package io.dragoman.cluster.roster;

import io.dragoman.cluster.raft.Consensus;
import io.dragoman.cluster.raft.Voter;
import java.util.List;

/**
 * A group, as the node that leads it sees it.
 *
 * @param serving false while it recovers, or hands over
 * @param settledAt the version of the roster whose voters it has for certain; 0 while it has others
 * @param voters the leader first
 */
public record Lead(int group, long term, boolean serving, long settledAt, List<Voter> voters) {
    public String node() {
        return Consensus.nodeOf(voters.get(0).peer());
    }

    public boolean hasVoter(String peer) {
        return voters.stream().anyMatch(voter -> voter.peer().equals(peer));
    }
}

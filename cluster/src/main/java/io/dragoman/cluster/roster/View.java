package io.dragoman.cluster.roster;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The cluster as one node saw it at one moment.
 *
 * @param statuses of the nodes within its reach, itself too
 * @param leads by group, the latest that any of them claims
 * @param trouble why it serves no clients; null if it does
 * @param starting whether that is only because it has just started, so that a client may as well wait
 */
public record View(
        @Nullable Roster roster,
        Map<String, Status> statuses,
        Map<Integer, Lead> leads,
        @Nullable String trouble,
        boolean starting) {
    static final View UNKNOWN = new View(null, Map.of(), Map.of(), "the node is starting", true);

    static View of(Membership own, Map<String, Status> statuses, boolean starting) {
        Map<Integer, Lead> leads = new HashMap<>();
        statuses.values().stream()
                .flatMap(status -> status.leads().stream())
                .forEach(lead ->
                        leads.merge(lead.group(), lead, (one, other) -> one.term() >= other.term() ? one : other));
        Roster roster = own.roster();
        String trouble =
                roster == null ? "the node has not joined a cluster yet" : troubleIn(roster, own.name(), statuses);
        if (trouble == null
                && starting
                && IntStream.range(0, own.shape().partitions())
                        .anyMatch(partition -> leaderIn(leads, partition) == null)) {
            trouble = "the partitions are electing their leaders";
        }
        return new View(roster, Map.copyOf(statuses), Map.copyOf(leads), trouble, starting && trouble != null);
    }

    /** The node that serves a group; null if none does that this one can reach. */
    public @Nullable String leaderOf(int group) {
        return leaderIn(leads, group);
    }

    /** Whether clients are to be turned away. */
    public boolean refusesClients() {
        return trouble != null && !starting;
    }

    private static @Nullable String leaderIn(Map<Integer, Lead> leads, int group) {
        Lead lead = leads.get(group);
        return lead == null || !lead.serving() ? null : lead.node();
    }

    private static @Nullable String troubleIn(Roster roster, String name, Map<String, Status> statuses) {
        if (requireNonNull(roster.member(name)).state() != Member.State.ACTIVE) {
            return "the node is being drained";
        }
        List<Member> counted =
                roster.members().stream().filter(Member::holdsReplicas).toList();
        long reached = counted.stream()
                .filter(member -> statuses.containsKey(member.name()))
                .count();
        return 2 * reached > counted.size()
                ? null
                : "the node is cut off: it reaches " + reached + " of " + counted.size() + " members, itself included";
    }
}

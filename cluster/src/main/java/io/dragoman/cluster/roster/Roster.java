package io.dragoman.cluster.roster;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's members, and where its groups are to be. The register's leader makes each version, and nodes pass it on.
 *
 * @param cluster tells this cluster from any other
 * @param assignments by group
 * @param importer the voter that founded it with a single broker's data, if one did
 */
public record Roster(
        long version,
        String cluster,
        Shape shape,
        List<Member> members,
        List<Assignment> assignments,
        @Nullable String importer) {
    static Roster found(Shape shape, List<Member> members) {
        List<Assignment> none = Collections.nCopies(shape.groups(), new Assignment(List.of(), true));
        List<Assignment> first = Seating.arrange(shape, peersOf(members), none).stream()
                .map(peers -> new Assignment(peers, true))
                .toList();
        return new Roster(1, UUID.randomUUID().toString(), shape, members, first, null);
    }

    Roster importingFrom(String peer) {
        return new Roster(version, cluster, shape, members, assignments, peer);
    }

    public @Nullable Member member(String name) {
        return members.stream()
                .filter(member -> member.name().equals(name))
                .findFirst()
                .orElse(null);
    }

    /** The next version, with this member in place of any of its name, and the groups moved to suit. */
    public Roster with(Member changed) {
        return withMembers(Stream.concat(others(changed.name()), Stream.of(changed))
                .sorted(Comparator.comparing(Member::name))
                .toList());
    }

    public Roster without(String name) {
        return withMembers(others(name).toList());
    }

    private Stream<Member> others(String name) {
        return members.stream().filter(member -> !member.name().equals(name));
    }

    private Roster withMembers(List<Member> next) {
        List<List<String>> seats = Seating.arrange(shape, peersOf(next), assignments);
        List<Assignment> moved = IntStream.range(0, shape.groups())
                .mapToObj(group -> new Assignment(
                        seats.get(group),
                        assignments.get(group).founding()
                                && Set.copyOf(seats.get(group))
                                        .equals(Set.copyOf(
                                                assignments.get(group).peers()))))
                .toList();
        return new Roster(version + 1, cluster, shape, next, moved, importer);
    }

    private static List<String> peersOf(List<Member> members) {
        return members.stream().filter(Member::holdsReplicas).map(Member::peer).toList();
    }
}

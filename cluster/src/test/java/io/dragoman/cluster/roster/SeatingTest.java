package io.dragoman.cluster.roster;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.kernel.partition.Partitioning;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SeatingTest {
    @ParameterizedTest
    @CsvSource({"3, 4, 3", "3, 8, 3", "5, 8, 3", "5, 16, 1", "4, 1, 3", "10, 32, 3", "7, 20, 5", "100, 256, 3"})
    void replicasAndLeadersStaySpreadAsNodesComeAndGo(int nodes, int partitions, int replicas) {
        Shape shape = new Shape(new Partitioning(partitions, 1), replicas);
        Roster founded = Roster.found(
                shape, IntStream.range(0, nodes).mapToObj(SeatingTest::member).toList());
        Roster grown = founded.with(member(nodes));
        Roster drained = grown.with(member(0).with(Member.State.DRAINING));

        Stream.of(founded, grown, drained).forEach(SeatingTest::assertSpread);
        assertThat(moves(founded, grown))
                .as("replicas moved to the new node, and no others")
                .isEqualTo(seats(grown).filter(member(nodes).peer()::equals).count());
        assertThat(seats(drained)).doesNotContain(member(0).peer());
    }

    @Test
    void aGroupWhoseVotersHaveChangedIsNeverFoundedAgain() {
        Roster founded = Roster.found(new Shape(new Partitioning(1, 1), 1), List.of(member(0)));
        Roster away = founded.with(member(1)).with(member(0).with(Member.State.DRAINING));
        Roster back = away.with(member(0)).without(member(1).name());

        assertThat(founded.with(member(1)).assignments().get(0).founding()).isTrue();
        assertThat(back.assignments().get(0))
                .isEqualTo(new Assignment(founded.assignments().get(0).peers(), false));
    }

    private static void assertSpread(Roster roster) {
        List<List<String>> groups = roster
                .assignments()
                .subList(0, roster.shape().partitions())
                .stream()
                .map(Assignment::peers)
                .toList();
        List<String> peers = roster.members().stream()
                .filter(Member::holdsReplicas)
                .map(Member::peer)
                .toList();
        assertThat(groups)
                .allSatisfy(voters ->
                        assertThat(voters).hasSize(roster.shape().replicas()).doesNotHaveDuplicates());
        for (List<String> counted : List.of(
                seats(roster).toList(),
                groups.stream().map(voters -> voters.get(0)).toList())) {
            var counts = peers.stream()
                    .mapToInt(peer -> Collections.frequency(counted, peer))
                    .summaryStatistics();
            assertThat(counts.getMax() - counts.getMin()).isLessThanOrEqualTo(1);
        }
    }

    private static long moves(Roster before, Roster after) {
        return IntStream.range(0, before.shape().partitions())
                .mapToLong(group -> after.assignments().get(group).peers().stream()
                        .filter(peer -> !before.assignments().get(group).peers().contains(peer))
                        .count())
                .sum();
    }

    private static Stream<String> seats(Roster roster) {
        return roster.assignments().stream()
                .limit(roster.shape().partitions())
                .flatMap(assignment -> assignment.peers().stream());
    }

    private static Member member(int number) {
        return new Member("n" + number, "localhost", 7000 + number, "folder", Member.State.ACTIVE);
    }
}

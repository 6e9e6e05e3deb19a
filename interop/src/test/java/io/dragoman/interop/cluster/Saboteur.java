package io.dragoman.interop.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.dragoman.interop.support.Cable;
import io.dragoman.interop.support.Cluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;

/** Brings faults on a cluster under load, one at a time. It ends each once the cluster has had to deal with it. */
final class Saboteur {
    private final Cluster cluster;
    private final Doors doors;
    private final Load load;
    private final Random random;
    private final List<Duration> outages = new ArrayList<>();

    enum Fault {
        KILL_LEADER,
        PAUSE_LEADER,
        ISOLATE_LEADER,
        CUT_ONE_LINK,
        KILL_ALL,
        ROLLING_RESTART,
        WIPE_LEADER
    }

    Saboteur(Cluster cluster, Doors doors, Load load, Random random) {
        this.cluster = cluster;
        this.doors = doors;
        this.load = load;
        this.random = random;
    }

    /** Returns what it did. Every node serves again by then. */
    String strike(Fault fault) {
        int partition = random.nextInt(Placement.PARTITIONS);
        boolean variant = random.nextBoolean();
        String leader = await("a leader")
                .atMost(Cluster.PATIENCE)
                .until(() -> Overview.of(cluster, cluster.names().get(0)).leaderOf(partition), Objects::nonNull);
        String done = switch (fault) {
            case KILL_LEADER -> kill(leader, false);
            case WIPE_LEADER -> kill(leader, true);
            case PAUSE_LEADER -> pause(leader, variant);
            case ISOLATE_LEADER -> isolate(leader, variant);
            case CUT_ONE_LINK -> cut(leader, othersThan(leader).get(variant ? 0 : 1));
            case KILL_ALL -> killAll();
            case ROLLING_RESTART -> restartInTurn();
        };
        cluster.start();
        awaitWhole();
        return done;
    }

    /** From each leader's death until every partition had confirmed a send that began after it. */
    List<Duration> outages() {
        return outages;
    }

    private String kill(String leader, boolean wipe) {
        long killedNanos = System.nanoTime();
        cluster.node(leader).kill();
        awaitConfirmations(othersThan(leader));
        Duration outage = Duration.ofNanos(System.nanoTime() - killedNanos);
        outages.add(outage);
        if (wipe) {
            cluster.wipe(leader);
        }
        return "killed %s%s; sends were confirmed again after %d ms"
                .formatted(leader, wipe ? " and wiped its disk" : "", outage.toMillis());
    }

    /** It wakes, with its clients' requests waiting, only once a successor has confirmed something. */
    private String pause(String leader, boolean clientsLeave) {
        cluster.pause(leader);
        if (clientsLeave) {
            doors.shut(leader);
        }
        awaitConfirmations(othersThan(leader));
        if (clientsLeave) {
            load.awaitReceivers();
        }
        cluster.resume(leader);
        doors.open(leader);
        return "paused " + leader + (clientsLeave ? ", and its clients went on elsewhere" : ", and its clients waited");
    }

    private String isolate(String leader, boolean connectionsBreak) {
        List<Cable> cables = cluster.cablesOf(leader);
        cables.forEach(Cable::unplug);
        List<Witness.Watch> cutOff = IntStream.range(0, Placement.PARTITIONS)
                .mapToObj(partition -> load.watch(List.of(leader), partition).get(0))
                .toList();
        awaitConfirmations(othersThan(leader));
        load.awaitThat(leader + " to say that it is cut off", () -> !cluster.serves(leader));
        assertThat(cutOff).as("sends to a node that is cut off").noneMatch(Witness.Watch::sawConfirmation);
        if (connectionsBreak) {
            cables.forEach(Cable::breakConnections);
        }
        cables.forEach(Cable::plugIn);
        return "cut off " + leader + (connectionsBreak ? ", and lost what was under way" : ", and delayed its bytes");
    }

    /** Both ends still have a majority, with the third node. */
    private String cut(String leader, String follower) {
        List<Cable> cables = cluster.cablesBetween(leader, follower);
        cables.forEach(Cable::unplug);
        load.awaitThat(
                follower + " to miss " + leader,
                () -> !Overview.of(cluster, follower).reaches(leader));
        awaitConfirmations(othersThan(leader).stream()
                .filter(node -> !node.equals(follower))
                .toList());
        cables.forEach(Cable::plugIn);
        return "cut the link between " + leader + " and " + follower;
    }

    private String killAll() {
        // Frozen first, so that none outlives another by long enough to notice.
        cluster.names().forEach(cluster::pause);
        cluster.names().forEach(node -> cluster.node(node).kill());
        return "killed all nodes";
    }

    private String restartInTurn() {
        for (String node : cluster.names()) {
            cluster.node(node).stop();
            awaitConfirmations(othersThan(node));
            cluster.start();
            awaitWhole();
        }
        return "stopped and started each node in turn";
    }

    /** Waits until each partition has confirmed a new send through one of these nodes. */
    private void awaitConfirmations(List<String> nodes) {
        List<List<Witness.Watch>> byPartition = IntStream.range(0, Placement.PARTITIONS)
                .mapToObj(partition -> load.watch(nodes, partition))
                .toList();
        load.awaitThat(
                "confirmations through " + nodes,
                () -> byPartition.stream()
                        .allMatch(watches -> watches.stream().anyMatch(Witness.Watch::sawConfirmation)));
    }

    /** Until then one more fault could rightly stop the cluster. */
    private void awaitWhole() {
        load.awaitThat(
                "every replica to catch up",
                () -> cluster.names().stream()
                        .allMatch(node -> Overview.of(cluster, node).isWhole()));
    }

    private List<String> othersThan(String node) {
        return cluster.names().stream().filter(other -> !other.equals(node)).toList();
    }
}

package io.dragoman.interop.cluster;

import io.dragoman.interop.cluster.Saboteur.Fault;
import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Cluster;
import io.dragoman.interop.support.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Three nodes under {@link Load} suffer as many faults as {@code -Ddragoman.faults} says: by default, one of each kind.
 * {@code -Ddragoman.seed} orders them, and {@code -Ddragoman.kinds} can name some kinds. The nodes' logs are left in
 * {@code target/faults}.
 */
class FaultsTest {
    private static final long SEED = Long.getLong("dragoman.seed", 1);
    private static final List<Fault> KINDS = kinds(System.getProperty("dragoman.kinds"));
    private static final int FAULTS = Integer.getInteger("dragoman.faults", KINDS.size());

    @Test
    @Timeout(value = 6, unit = TimeUnit.HOURS)
    void whatTheClientsWereToldHoldsThroughEveryFault() throws IOException {
        // Small segments come and go all the time, so that logs are trimmed and a wiped node needs a snapshot.
        Cluster cluster =
                new Cluster("a", "b", "c").withCables().config("[store]\nsegment_size = '256KB'\n" + Load.CONFIG);
        try (cluster;
                Doors doors = new Doors(cluster.start(), SEED);
                Load load = new Load(cluster, doors)) {
            Random random = new Random(SEED);
            List<Fault> faults = deal(random);
            Saboteur saboteur = new Saboteur(cluster, doors, load, random);
            load.start();
            load.awaitProgress();
            for (int i = 0; i < faults.size(); i++) {
                long startNanos = System.nanoTime();
                System.out.printf(
                        "%tT fault %d of seed %d: %s%n", System.currentTimeMillis(), i + 1, SEED, faults.get(i));
                String done = strike(saboteur, faults.get(i), cluster);
                load.awaitProgress();
                System.out.printf("  %s (%.1f s in all)%n", done, (System.nanoTime() - startNanos) / 1e9);
            }
            System.out.println(FAULTS + " faults, " + load.audit());
            System.out.println("Milliseconds from a leader's death to the next confirmed send: "
                    + saboteur.outages().stream()
                            .map(Duration::toMillis)
                            .sorted()
                            .toList());
        } finally {
            keepLogs(cluster);
        }
    }

    /** If the cluster does not recover, this keeps what each node thinks of it, and what its threads are doing. */
    private static String strike(Saboteur saboteur, Fault fault, Cluster cluster) throws IOException {
        try {
            return saboteur.strike(fault);
        } catch (AssertionError stuck) {
            Path jstack = Path.of(System.getProperty("java.home"), "bin", "jstack");
            for (String name : cluster.names()) {
                Broker node = cluster.node(name);
                if (node.isRunning()) {
                    keep(name + ".threads", Program.run(jstack, node.pid()).stdout());
                    keep(name + ".json", node.http("GET", "/api/v1/cluster").body());
                }
            }
            throw stuck;
        }
    }

    /** In shuffled rounds of one of each kind. */
    private static List<Fault> deal(Random random) {
        List<Fault> faults = new ArrayList<>();
        while (faults.size() < FAULTS) {
            List<Fault> round = new ArrayList<>(KINDS);
            Collections.shuffle(round, random);
            faults.addAll(round);
        }
        return faults.subList(0, FAULTS);
    }

    private static List<Fault> kinds(String names) {
        return names == null
                ? List.of(Fault.values())
                : Stream.of(names.split(",")).map(Fault::valueOf).toList();
    }

    private static void keepLogs(Cluster cluster) throws IOException {
        for (String name : cluster.names()) {
            keep(name + ".log", cluster.node(name).log());
        }
    }

    private static void keep(String file, String text) throws IOException {
        Files.writeString(Files.createDirectories(Path.of("target", "faults")).resolve(file), text);
    }
}

package io.dragoman.interop.cluster;

import io.dragoman.interop.cluster.Saboteur.Fault;
import io.dragoman.interop.support.Cluster;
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
                String done = saboteur.strike(faults.get(i));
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
        Path folder = Files.createDirectories(Path.of("target", "faults"));
        for (String name : cluster.names()) {
            Files.writeString(folder.resolve(name + ".log"), cluster.node(name).log());
        }
    }
}

package io.dragoman.kernel;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class PowerCutTest {
    /** A longer hunt: {@code -Ddragoman.seeds=20000}, and {@code -Ddragoman.firstSeed} to go on from an earlier one. */
    private static final int SEEDS = Integer.getInteger("dragoman.seeds", 300);

    private static final int FIRST_SEED = Integer.getInteger("dragoman.firstSeed", 0);

    @Test
    void nothingConfirmedIsLostAndNothingFinishedComesBack() {
        run(FIRST_SEED, SEEDS, disk -> {});
    }

    @Test
    void theSimulationCatchesFilesThatAreNotSynced() {
        assertThatThrownBy(() -> run(0, 10, disk -> disk.syncsLie = true)).isInstanceOf(AssertionError.class);
    }

    @Test
    void theSimulationCatchesAFolderThatIsNotSynced() {
        assertThatThrownBy(() -> run(0, 10, disk -> disk.nameSyncsLie = true)).isInstanceOf(AssertionError.class);
    }

    private static void run(int firstSeed, int count, Consumer<FakeDisk> sabotage) {
        for (int seed = firstSeed; seed < firstSeed + count; seed++) {
            PowerCutSimulation simulation = new PowerCutSimulation(seed);
            sabotage.accept(simulation.disk());
            try {
                simulation.run();
            } catch (AssertionError | RuntimeException failure) {
                throw new AssertionError("seed " + seed + " failed", failure);
            }
        }
    }
}

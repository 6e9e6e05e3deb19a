package io.dragoman.kernel;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class PowerCutTest {
    /** A longer hunt: {@code -Ddragoman.seeds=20000}. */
    private static final int SEEDS = Integer.getInteger("dragoman.seeds", 200);

    @Test
    void nothingConfirmedIsLostAndNothingFinishedComesBack() {
        for (int seed = 0; seed < SEEDS; seed++) {
            try {
                new PowerCutSimulation(seed).run();
            } catch (AssertionError | RuntimeException failure) {
                throw new AssertionError("seed " + seed + " failed", failure);
            }
        }
    }

    @Test
    void theSimulationCatchesADiskThatDoesNotSync() {
        PowerCutSimulation simulation = new PowerCutSimulation(1);
        simulation.disk().syncsLie = true;

        assertThatThrownBy(simulation::run).isInstanceOf(AssertionError.class);
    }
}

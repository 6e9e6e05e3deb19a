package io.dragoman.kernel;

import org.junit.jupiter.api.Test;

class ChaosTest {
    @Test
    void whateverClientsDoTheKernelGoesOnAnswersAndGivesItsMemoryBack() {
        for (long seed = 1; seed <= Long.getLong("dragoman.seeds", 40); seed++) {
            try {
                new ChaosRun(seed).run();
            } catch (AssertionError | RuntimeException failure) {
                throw new AssertionError("seed " + seed + " failed", failure);
            }
        }
    }
}

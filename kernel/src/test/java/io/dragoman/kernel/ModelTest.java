package io.dragoman.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ModelTest {
    @Test
    void everyMessageIsAccountedForOnceAndOrderAndCreditHold() {
        Set<ReferenceModel.Fate> met = new HashSet<>();
        for (long seed = 1; seed <= Long.getLong("dragoman.seeds", 200); seed++) {
            try {
                met.addAll(new ModelRun(seed).run());
            } catch (AssertionError | RuntimeException failure) {
                throw new AssertionError("seed " + seed + " failed", failure);
            }
        }
        assertThat(met).containsExactlyInAnyOrder(ReferenceModel.Fate.values());
    }
}

package io.dragoman.microbench;

import static io.dragoman.microbench.Timed.BATCH;
import static io.dragoman.microbench.Timed.BODY;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each benchmark does all the work that its score is divided by. Nothing here is timed. */
class BenchmarksTest {
    @ParameterizedTest
    @EnumSource
    void aCodecReadsAndWritesItsWholeBatch(Speaker speaker) {
        CodecBenchmark benchmark = new CodecBenchmark();
        benchmark.speaker = speaker;
        benchmark.compose();

        benchmark.connect();
        assertThat(benchmark.decode()).isEqualTo(BATCH);
        benchmark.hangUp();

        benchmark.connect();
        assertThat(benchmark.encode()).isGreaterThan(BATCH * BODY.length());
        benchmark.hangUp();
    }

    @ParameterizedTest
    @EnumSource
    void theKernelDeliversEachBatch(KernelBenchmark.Way way) {
        KernelBenchmark benchmark = new KernelBenchmark();
        benchmark.way = way;
        benchmark.start();
        assertThat(benchmark.pass()).isEqualTo(BATCH);
        assertThat(benchmark.pass()).isEqualTo(2 * BATCH);
        benchmark.stop();
    }

    @Test
    void eachAddressMatchesThreePatterns() {
        MatcherBenchmark benchmark = new MatcherBenchmark();
        benchmark.devices = 100;
        benchmark.subscribe();
        assertThat(benchmark.match()).isEqualTo(3 * BATCH);
    }
}

package io.dragoman.server.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ProgressReportTest {
    private final List<String> lines = new ArrayList<>();
    private long nowMillis;
    private final ProgressReport report =
            new ProgressReport("Reading", lines::add, () -> TimeUnit.MILLISECONDS.toNanos(nowMillis));

    @Test
    void itSpeaksEveryTwoSecondsFromTheJobsStart() {
        reach(60_000, 0);
        reach(61_999, 10);
        assertThat(lines).isEmpty();

        reach(62_000, 20);
        reach(63_999, 30);
        assertThat(lines).containsExactly("Reading: 20%, about 8s left");
    }

    @Test
    void aSecondPassIsEstimatedByItself() {
        reach(0, 0);
        reach(1000, 100);
        reach(1500, 0);
        reach(4500, 50);
        assertThat(lines).containsExactly("Reading: 50%, about 3s left");
    }

    private void reach(long millis, long done) {
        nowMillis = millis;
        report.reached(done, 100);
    }
}

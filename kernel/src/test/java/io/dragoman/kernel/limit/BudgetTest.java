package io.dragoman.kernel.limit;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BudgetTest {
    @ParameterizedTest
    @CsvSource({
        "256, 511, 511",
        "256, 512, 1024",
        "256, 1024, 1024",
        "256, 1025, 2048",
        "2048, 1025, 2048",
        "3072, 1023, 1023",
        "3072, 2049, 4096",
        "262144, 16384, 32768"
    })
    void aLargeMessageOccupiesWholeRegions(long heapMegabytes, long kilobytes, long occupiedKilobytes) {
        Budget budget = new Budget(HeapShare.allOf(heapMegabytes << 20));

        assertThat(budget.occupiedBy(kilobytes << 10)).isEqualTo(occupiedKilobytes << 10);
    }

    @Test
    void kernelsThatShareAHeapDivideItsBytesButNotItsRegions() {
        Budget budget = new Budget(HeapShare.allOf(8L << 30).dividedAmong(8));

        assertThat(budget.unitBytes()).isEqualTo(128 << 20);
        assertThat(budget.occupiedBy(2 << 20)).isEqualTo(4 << 20);
    }
}

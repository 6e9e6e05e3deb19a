package io.dragoman.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.kernel.partition.Partitioning;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PartitioningTest {
    private final Partitioning partitioning = new Partitioning(8, 2);

    @ParameterizedTest
    @CsvSource({
        "queue://orders.eu, 4",
        "queue://telemetry, 3",
        "topic://sensors.7.temp, 7",
        "topic://sensors, 4",
        "topic://$temp.a, 0"
    })
    void storedDataStaysWhereItWasPut(String address, int partition) {
        assertThat(partitioning.of(Address.parse(address))).isEqualTo(partition);
    }

    @ParameterizedTest
    @CsvSource({
        "topic://sensors.7.>, topic://sensors.7",
        "topic://sensors.7.*.c, topic://sensors.7.temp.c",
        "topic://..>, topic://..x",
        "topic://VirtualTopic.>, queue://Consumer.a.VirtualTopic.orders",
        "queue://Consumer.a.VirtualTopic.>, topic://VirtualTopic.orders.eu"
    })
    void aPatternWithFixedLeadingSegmentsIsInOnePartition(String pattern, String address) {
        assertThat(partitioning.of(AddressPattern.parse(pattern))).isEqualTo(partitioning.of(Address.parse(address)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "topic://>",
                "topic://sensors.>",
                "topic://*.7.temp",
                "queue://orders.eu.>",
                "queue://Consumer.*.VirtualTopic.a",
                "topic://$events.expired",
                "topic://$events.client.>",
                "topic://$temp.a.>"
            })
    void anyOtherIsEverywhere(String pattern) {
        assertThat(partitioning.of(AddressPattern.parse(pattern))).isEqualTo(Partitioning.EVERYWHERE);
    }

    @Test
    void numberedNamesSpreadEvenly() {
        Map<Integer, Long> counts = IntStream.range(0, 8000)
                .mapToObj(number -> partitioning.of(Address.queue("device." + number)))
                .collect(Collectors.groupingBy(partition -> partition, Collectors.counting()));

        assertThat(counts)
                .hasSize(8)
                .allSatisfy((partition, count) -> assertThat(count).isBetween(900L, 1100L));
    }
}

package io.dragoman.admin;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A Micrometer registry whose values are set just before each scrape. A meter that was not set since the last one goes, so
 * it never holds more than one scrape's worth. Confined to one thread.
 */
final class Meters {
    private static final int MAX_LABEL_LENGTH = 200;

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Map<Key, Cell> cells = new HashMap<>();

    /** The labels are names and values in turn. Values for the same labels add up. */
    void gauge(String name, String help, long value, String... labels) {
        add(
                new Key(name, List.of(labels)),
                value,
                cell -> Gauge.builder("dragoman." + name, cell, Cell::value)
                        .description(help)
                        .tags(printable(labels))
                        .register(registry));
    }

    void counter(String name, String help, long value, String... labels) {
        add(
                new Key(name, List.of(labels)),
                value,
                cell -> FunctionCounter.builder("dragoman." + name, cell, Cell::value)
                        .description(help)
                        .tags(printable(labels))
                        .register(registry));
    }

    String scrape() {
        cells.values().removeIf(cell -> {
            if (!cell.fresh) {
                registry.remove(requireNonNull(cell.meter));
            }
            return !cell.fresh;
        });
        cells.values().forEach(cell -> cell.fresh = false);
        return registry.scrape();
    }

    private void add(Key key, long value, Function<Cell, Meter> register) {
        Cell cell = cells.computeIfAbsent(key, unused -> new Cell());
        cell.value = cell.fresh ? cell.value + value : value;
        cell.fresh = true;
        if (cell.meter == null) {
            cell.meter = register.apply(cell);
        }
    }

    private static String[] printable(String[] labels) {
        return Arrays.stream(labels).map(Meters::printable).toArray(String[]::new);
    }

    /** A name that had to be changed ends in a digest of the real one, which keeps it apart from others. */
    private static String printable(String name) {
        String shown =
                name.substring(0, Math.min(name.length(), MAX_LABEL_LENGTH)).replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", "?");
        return shown.equals(name)
                ? name
                : shown + "~"
                        + UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8))
                                .toString()
                                .substring(0, 8);
    }

    private record Key(String name, List<String> labels) {}

    private static final class Cell {
        long value;
        boolean fresh;

        @Nullable
        Meter meter;

        double value() {
            return (double) value;
        }
    }
}

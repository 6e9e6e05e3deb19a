package io.dragoman.api.metric;

import java.util.function.LongSupplier;

/**
 * One number, shown as {@code dragoman_plugin_ID_NAME}, with {@code _total} after it if it is a counter.
 *
 * @param name lower-case words joined by {@code _}, such as {@code open_rooms}
 * @param help what it counts, in a few words
 * @param isCounter whether it only ever grows
 * @param value asked at each scrape, on a thread that serves no traffic: {@code LongAdder::sum}, say
 */
public record Metric(String name, String help, boolean isCounter, LongSupplier value) {
    /** Throws {@link IllegalArgumentException} for a name that Prometheus would not take as it is. */
    public Metric {
        if (!name.matches("[a-z][a-z0-9_]{0,99}") || name.matches("(.*_)?(total|created|info|bucket)")) {
            throw new IllegalArgumentException("a metric's name is lower-case words joined by _, and does not end in"
                    + " total, created, info or bucket: " + name);
        }
    }

    /** One that only ever grows. */
    public static Metric counter(String name, String help, LongSupplier value) {
        return new Metric(name, help, true, value);
    }

    /** One that goes up and down. */
    public static Metric gauge(String name, String help, LongSupplier value) {
        return new Metric(name, help, false, value);
    }
}

package io.dragoman.api.metric;

import java.util.function.LongSupplier;

/** One number, shown as {@code dragoman_plugin_ID_NAME}, with {@code _total} after it if it is a counter. */
public final class Metric {
    private final String name;
    private final String help;
    private final boolean isCounter;
    private final LongSupplier value;

    private Metric(String name, String help, boolean isCounter, LongSupplier value) {
        if (!name.matches("[a-z][a-z0-9_]{0,99}") || name.matches("(.*_)?(total|created|info|bucket)")) {
            throw new IllegalArgumentException("a metric's name is lower-case words joined by _, and does not end in"
                    + " total, created, info or bucket: " + name);
        }
        this.name = name;
        this.help = help;
        this.isCounter = isCounter;
        this.value = value;
    }

    /** One that only ever grows. Throws {@link IllegalArgumentException} for a {@link #name} that is not fit. */
    public static Metric counter(String name, String help, LongSupplier value) {
        return new Metric(name, help, true, value);
    }

    /** The same for one that goes up and down. */
    public static Metric gauge(String name, String help, LongSupplier value) {
        return new Metric(name, help, false, value);
    }

    /** Lower-case words joined by {@code _}, such as {@code open_rooms}. */
    public String name() {
        return name;
    }

    /** What it counts, in a few words. */
    public String help() {
        return help;
    }

    /** Whether it only ever grows. */
    public boolean isCounter() {
        return isCounter;
    }

    /** Asked at each scrape, on a thread that serves no traffic: {@code LongAdder::sum}, say. */
    public LongSupplier value() {
        return value;
    }
}

package io.dragoman.server.client;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;

/** The throughput and latency of one run. Any thread may add to it or read it. */
public final class Measurement {
    /** The property that says when a generated message was due to be sent, in epoch microseconds. */
    static final String SENT_AT = "sent_at_us";

    private final Histogram latenciesMicros = new Histogram(3);
    private long messages;
    private long bytes;
    private boolean started;
    private long startNanos;
    private long lastNanos;

    static long epochMicros() {
        Instant now = Instant.now();
        return now.getEpochSecond() * 1_000_000 + now.getNano() / 1000;
    }

    /** Without this, time runs from the first message. */
    synchronized void start() {
        started = true;
        startNanos = System.nanoTime();
        lastNanos = startNanos;
    }

    /** @param latencyMicros negative if it is unknown */
    synchronized void add(int bodyBytes, long latencyMicros) {
        if (started) {
            lastNanos = System.nanoTime();
        } else {
            start();
        }
        messages++;
        bytes += bodyBytes;
        if (latencyMicros >= 0) {
            latenciesMicros.recordValue(Math.min(latencyMicros, TimeUnit.DAYS.toMicros(365)));
        }
    }

    public synchronized long messages() {
        return messages;
    }

    /** Rates are left out if no time has passed, and latencies if none is known. */
    public synchronized Map<String, Number> figures() {
        double seconds = (lastNanos - startNanos) / 1e9;
        Map<String, Number> figures = new LinkedHashMap<>();
        figures.put("messages", messages);
        figures.put("bytes", bytes);
        figures.put("seconds", rounded(seconds));
        if (seconds > 0) {
            figures.put("messages_per_second", rounded(messages / seconds));
            figures.put("megabytes_per_second", rounded(bytes / seconds / (1 << 20)));
        }
        if (latenciesMicros.getTotalCount() > 0) {
            figures.put("latency_p50_ms", latenciesMicros.getValueAtPercentile(50) / 1e3);
            figures.put("latency_p99_ms", latenciesMicros.getValueAtPercentile(99) / 1e3);
            figures.put("latency_p999_ms", latenciesMicros.getValueAtPercentile(99.9) / 1e3);
            figures.put("latency_max_ms", latenciesMicros.getMaxValue() / 1e3);
        }
        return figures;
    }

    private static Number rounded(double value) {
        if (value >= 1000) {
            return Math.round(value);
        }
        return Math.round(value * 1000) / 1e3;
    }
}

package io.dragoman.coap;

import io.dragoman.api.settings.Settings;
import java.time.Duration;

/**
 * The plugin's clocks.
 *
 * @param ackTimeout the least wait before a confirmable message is first sent again
 * @param idleTimeout how long a peer may be silent before it is pinged, or forgotten if nothing is going on
 */
record Timing(Duration ackTimeout, Duration idleTimeout) {
    static final Timing DEFAULT = new Timing(Duration.ofSeconds(2), Duration.ofMinutes(5));

    /** RFC 7252's EXCHANGE_LIFETIME: for so long a message id means one message. */
    static final long EXCHANGE_LIFETIME_MILLIS = 247_000;

    static final int MAX_RETRANSMISSIONS = 4;

    private static final Duration SHORTEST = Duration.ofMillis(10);
    private static final Duration LONGEST = Duration.ofDays(1);

    static Timing read(Settings settings) {
        return new Timing(
                duration(settings, "ack_timeout", DEFAULT.ackTimeout),
                duration(settings, "idle_timeout", DEFAULT.idleTimeout));
    }

    /** RFC 7252's MAX_TRANSMIT_WAIT: by then a peer that still tries has got through. */
    Duration longestWait() {
        return ackTimeout.multipliedBy(3 * ((2L << MAX_RETRANSMISSIONS) - 1)).dividedBy(2);
    }

    private static Duration duration(Settings settings, String key, Duration fallback) {
        Duration value = settings.duration(key, fallback);
        if (value.compareTo(SHORTEST) < 0 || value.compareTo(LONGEST) > 0) {
            throw settings.mistake(key, "it must be from 10ms to 1d");
        }
        return value;
    }
}

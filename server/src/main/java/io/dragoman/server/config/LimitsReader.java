package io.dragoman.server.config;

import io.dragoman.api.message.Values;
import io.dragoman.api.protocol.ProtocolLimits;
import io.dragoman.kernel.KernelSettings;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the {@code [limits]} that the host and its plugins enforce. Those that guard memory follow from the heap. */
final class LimitsReader {
    private static final Logger LOG = LoggerFactory.getLogger(Configuration.class);

    private static final int DEFAULT_MESSAGE_BYTES = 64 << 20;
    private static final int HEAP_BYTES_PER_CONNECTION = 8 << 10;
    private static final int MOST_CONNECTIONS = 100_000_000;

    /** A frame of a protocol nests its own fields a few levels deep. */
    private static final int LEAST_NESTING = 8;

    private final Table table;

    private LimitsReader(Table table) {
        this.table = table;
    }

    static Limits read(Table table, long heapBytes) {
        table.allowOnly(
                "max_message_size",
                "handshake_timeout",
                "max_handshake_size",
                "max_handshakes",
                "max_connections",
                "max_connections_per_address",
                "max_connections_per_user",
                "max_input_memory",
                "max_headers",
                "max_header_size",
                "max_nesting",
                "max_links",
                "max_sessions",
                "max_address_length",
                "max_address_depth",
                "max_subscriptions",
                "max_destinations",
                "max_transaction_size",
                "max_selector_length",
                "max_selector_depth",
                "max_publish_rate");
        LimitsReader reader = new LimitsReader(table);
        return new Limits(
                reader.messageBytes(heapBytes),
                table.optional("handshake_timeout")
                        .map(value -> value.duration(Duration.ofMillis(1), Duration.ofDays(1)))
                        .orElse(Duration.ofSeconds(10)),
                (int) reader.size("max_handshake_size", 1 << 10, 16 << 20, 512 << 10),
                reader.connections(heapBytes),
                reader.size("max_input_memory", 1 << 20, 1L << 40, heapBytes / 8 * 3),
                reader.protocol());
    }

    /** Decoding takes up to twice a message's size, so one that is any larger could stop the broker. */
    private int messageBytes(long heapBytes) {
        long affordable = Math.max((heapBytes / 3) >> 20, 1) << 20;
        Optional<Value> setting = table.optional("max_message_size");
        long wanted = size("max_message_size", 1, KernelSettings.MAX_MESSAGE_BYTES, DEFAULT_MESSAGE_BYTES);
        if (wanted > affordable && setting.isPresent()) {
            LOG.warn(
                    "{}: lowered to {}, a third of the heap. Raise -Xmx in JAVA_OPTS.",
                    setting.get().place(),
                    Units.formatSize(affordable));
        }
        return (int) Math.min(wanted, affordable);
    }

    private Limits.Connections connections(long heapBytes) {
        int affordable = (int) Math.min(heapBytes / HEAP_BYTES_PER_CONNECTION, MOST_CONNECTIONS);
        int inAll = count("max_connections", 1, MOST_CONNECTIONS, affordable);
        // Behind a proxy all clients have one address, and a fleet may share one login: these follow what is written.
        int fromOne = table.optional("max_connections").isPresent() ? inAll : inAll / 4 * 3;
        return new Limits.Connections(
                count("max_handshakes", 1, MOST_CONNECTIONS, affordable / 2),
                inAll,
                count("max_connections_per_address", 1, MOST_CONNECTIONS, fromOne),
                count("max_connections_per_user", 1, MOST_CONNECTIONS, fromOne));
    }

    private ProtocolLimits protocol() {
        ProtocolLimits usual = ProtocolLimits.DEFAULT;
        return ProtocolLimits.DEFAULT
                .withHeaders(count("max_headers", 16, 65_536, usual.headers()))
                .withHeaderBytes((int) size("max_header_size", 1 << 10, 1 << 20, usual.headerBytes()))
                .withNesting(count("max_nesting", LEAST_NESTING, Values.MAX_DEPTH, usual.nesting()))
                .withLinks(count("max_links", 1, 1 << 20, usual.links()))
                .withSessions(count("max_sessions", 1, 65_536, usual.sessions()));
    }

    private int count(String key, int least, int most, int fallback) {
        return table.optional(key)
                .map(value -> (int) value.integer(least, most))
                .orElse(fallback);
    }

    private long size(String key, long least, long most, long fallback) {
        return table.optional(key).map(value -> value.size(least, most)).orElse(fallback);
    }
}

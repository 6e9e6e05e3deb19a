package io.dragoman.server.config;

import io.dragoman.api.protocol.ProtocolLimits;
import io.dragoman.kernel.limit.ClientLimits;

/** Reads the {@code [limits]} that the kernel enforces. */
final class ClientLimitsReader {
    private static final int MOST_THINGS = 100_000_000;

    private ClientLimitsReader() {}

    /** The limits on headers are those that decoders apply too. */
    static ClientLimits read(Table table, Limits host) {
        ProtocolLimits decoders = host.protocol();
        ClientLimits usual = ClientLimits.DEFAULTS;
        return new ClientLimits(
                host.maxMessageBytes(),
                decoders.headers(),
                decoders.headerBytes(),
                count(table, "max_address_length", 128, usual.addressLength(), usual.addressLength()),
                count(table, "max_address_depth", 4, usual.addressDepth(), usual.addressDepth()),
                count(table, "max_subscriptions", 1, MOST_THINGS, usual.subscriptions()),
                count(table, "max_destinations", 1, MOST_THINGS, usual.destinations()),
                table.optional("max_transaction_size")
                        .map(value -> (int) value.size(1 << 10, usual.transactionBytes()))
                        .orElse(usual.transactionBytes()),
                count(table, "max_selector_length", 16, usual.selectorLength(), usual.selectorLength()),
                count(table, "max_selector_depth", 1, usual.selectorDepth(), usual.selectorDepth()),
                count(table, "max_publish_rate", 0, MOST_THINGS, usual.publishRate()));
    }

    private static int count(Table table, String key, int least, int most, int fallback) {
        return table.optional(key)
                .map(value -> (int) value.integer(least, most))
                .orElse(fallback);
    }
}

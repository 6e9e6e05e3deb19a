package io.dragoman.kernel.limit;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Property;
import io.dragoman.api.message.Values;
import io.dragoman.api.session.Refusal;

/**
 * The most that the kernel lets a client ask for. Memory quotas may refuse sooner.
 *
 * @param messageBytes the body of a message that a transformer has changed; the host checks all others
 * @param headers the properties of one message
 * @param headerBytes the names and values of those together
 * @param subscriptions the consumers and subscriptions of one connection
 * @param destinations the queues, temporary destinations and topics that were created outright, in all
 * @param publishRate messages a second for each user; 0 for any number
 */
public record ClientLimits(
        int messageBytes,
        int headers,
        int headerBytes,
        int addressLength,
        int addressDepth,
        int subscriptions,
        int destinations,
        int transactionBytes,
        int selectorLength,
        int selectorDepth,
        int publishRate) {
    /** Those for addresses, transactions and selectors are also the most that can be set. */
    public static final ClientLimits DEFAULTS = new ClientLimits(
            64 << 20,
            1024,
            512 << 10,
            Address.MAX_LENGTH,
            Address.MAX_SEGMENTS,
            100_000,
            1_000_000,
            256 << 20,
            65_536,
            100,
            0);

    /** Throws {@link Refused} if there is more of something than the setting with this key allows. */
    public static void require(long found, long most, String things, String key) {
        if (found > most) {
            throw new Refused(Refusal.Reason.LIMIT, "the limit is " + most + " " + things + " (limits." + key + ")");
        }
    }

    /** What a property counts towards {@link #headerBytes}. */
    public static long bytesOf(Property property) {
        return (long) property.name().length()
                + (property.value() instanceof String text ? text.length() : Values.footprint(property.value()));
    }

    /** Throws {@link Refused} for a message with so many properties, of so many bytes together. */
    public void checkProperties(int count, long bytes) {
        require(count, headers, "properties on a message", "max_headers");
        require(bytes, headerBytes, "bytes of properties on a message", "max_header_size");
    }

    /** Throws {@link Refused} for a name that is too long or too deep. */
    public void checkAddress(String name) {
        require(name.length(), addressLength, "characters in an address", "max_address_length");
        if (name.length() >= addressDepth) {
            long segments =
                    1 + name.chars().filter(character -> character == '.').count();
            require(segments, addressDepth, "segments in an address", "max_address_depth");
        }
    }
}

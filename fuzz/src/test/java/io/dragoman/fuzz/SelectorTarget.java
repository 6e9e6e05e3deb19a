package io.dragoman.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Identifier;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import io.dragoman.kernel.selector.Selector;
import java.util.List;
import java.util.stream.Stream;

/** A selector and, after a NUL, the text that it meets in a message. */
final class SelectorTarget implements Target {
    @Override
    public boolean accepts(byte[] input) {
        String[] parts = new String(input, UTF_8).split("\0", 2);
        String text = parts[parts.length - 1];
        Selector selector;
        try {
            selector = Selector.parse(parts[0]);
        } catch (IllegalArgumentException refused) {
            if (refused instanceof NumberFormatException) {
                throw refused; // Its words name no place in the selector.
            }
            return false;
        }
        selector.matches(Message.to(Address.queue("q"))
                .id(Identifier.fromText(text))
                .correlation(Identifier.fromText(text))
                .properties(List.of(
                        Property.untyped("u", text),
                        Property.typed("s", text),
                        Property.typed("i", Integer.MIN_VALUE),
                        Property.typed("l", Long.MIN_VALUE),
                        Property.typed("d", Double.NaN),
                        Property.typed("b", true),
                        Property.typed("m", List.of())))
                .build());
        return true;
    }

    @Override
    public List<byte[]> seeds() {
        return Stream.of(
                        "u > 1.5e3 AND NOT (i / -1 BETWEEN 0x1F AND 07L OR b)\0001501",
                        "s LIKE 'a%!_b_' ESCAPE '!' OR s NOT IN ('it''s', 'x')\0ab_bc",
                        "JMSCorrelationID = 'ID:AMQP_ULONG:1' AND m IS NOT NULL\0ID:AMQP_BINARY:00",
                        "l * d + JMSPriority <> -2 - u OR JMSDeliveryMode = 'PERSISTENT' OR u = TRUE\0true")
                .map(seed -> seed.getBytes(UTF_8))
                .toList();
    }

    @Override
    public List<String> words() {
        return List.of(
                (" AND , OR ,NOT , BETWEEN , LIKE , ESCAPE , IN (, IS NULL,FALSE,<=,>=,%,\",JMSMessageID,JMSTimestamp,"
                                + "JMSType,JMSXGroupID,ID:AMQP_UUID:,9223372036854775808,1e999,.5f,/0")
                        .split(","));
    }
}

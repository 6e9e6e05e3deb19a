package io.dragoman.kernel.selector;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Identifier;
import io.dragoman.api.message.Message;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The two strings that one id reads as. A user writes a selector from the id that a client library showed, and Qpid
 * JMS and Apache NMS show some ids otherwise than the broker does, so a condition holds if it holds for either.
 *
 * @param neutral the broker's own spelling
 * @param shown the spelling of those libraries
 */
record IdSpellings(String neutral, String shown) {
    private static final String ID = "ID:";
    private static final String UNPREFIXED = "ID:AMQP_NO_PREFIX:";
    private static final String TEXT = "ID:AMQP_STRING:";
    private static final String NUMBER = "ID:AMQP_ULONG:";
    private static final String UNIQUE = "ID:AMQP_UUID:";
    private static final String BINARY = "ID:AMQP_BINARY:";
    private static final List<String> RESERVED = List.of(UNPREFIXED, TEXT, NUMBER, UNIQUE, BINARY);
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    /** JMS wants every message id to start with {@code ID:}, so the libraries add that where it is missing. */
    static @Nullable Object ofMessageId(Message message) {
        Identifier id = message.id();
        if (id != null && id.value() instanceof String text && !text.startsWith(ID)) {
            return new IdSpellings(text, UNPREFIXED + text);
        }
        return operand(id);
    }

    static @Nullable Object ofCorrelation(Message message) {
        return operand(message.correlation());
    }

    private static @Nullable Object operand(@Nullable Identifier id) {
        if (id == null) {
            return null;
        }
        String neutral = id.asText();
        String shown = show(id.value());
        return neutral.equals(shown) ? neutral : new IdSpellings(neutral, shown);
    }

    private static String show(Object value) {
        if (value instanceof Long number) {
            return NUMBER + Long.toUnsignedString(number);
        }
        if (value instanceof Bytes bytes) {
            return BINARY + HEX.formatHex(bytes.toArray());
        }
        if (value instanceof UUID) {
            return UNIQUE + value;
        }
        String text = value.toString();
        for (int i = 0; i < RESERVED.size(); i++) {
            if (text.startsWith(RESERVED.get(i))) {
                return TEXT + text;
            }
        }
        return text;
    }
}

package io.dragoman.api.message;

import java.util.HexFormat;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A message id or correlation value: text, bytes, a UUID or an unsigned 64-bit number.
 *
 * <p>A protocol whose ids are only text, or only bytes, uses {@link #asText} and {@link #fromText}, or {@link #asBytes}
 * and {@link #fromBytes}. Each pair is one-to-one in both directions, so a requester gets back its own value in its
 * own type whichever protocol answered. Other types are spelled {@code ID:NUMBER:7}, {@code ID:UUID:...} and {@code
 * ID:BINARY:00FF}, and text that would read as one of those gains {@code ID:TEXT:} in front.
 *
 * @param value a {@link String}, {@link Bytes}, {@link UUID}, or a {@link Long} that is read as unsigned
 */
public record Identifier(Object value) {
    private static final String TEXT = "ID:TEXT:";
    private static final String NUMBER = "ID:NUMBER:";
    private static final String UNIQUE = "ID:UUID:";
    private static final String BINARY = "ID:BINARY:";

    /** Throws {@link IllegalArgumentException} for a value of any other type. */
    public Identifier {
        if (!(value instanceof String || value instanceof Bytes || value instanceof UUID || value instanceof Long)) {
            throw new IllegalArgumentException(
                    "an id cannot be a " + value.getClass().getName());
        }
    }

    /** The inverse of {@link #asText}. */
    public static Identifier fromText(String text) {
        return read(text, false);
    }

    /** The inverse of {@link #asBytes}. */
    public static Identifier fromBytes(Bytes bytes) {
        return bytes.isUtf8() ? read(bytes.text(), true) : new Identifier(bytes);
    }

    /** The spelling for a protocol whose ids are text. */
    public String asText() {
        return spell(false);
    }

    /** The spelling for a protocol whose ids are bytes. */
    public Bytes asBytes() {
        return value instanceof Bytes bytes && !bytes.isUtf8() ? bytes : Bytes.utf8(spell(true));
    }

    private String spell(boolean carriesBytes) {
        if (value instanceof String text) {
            return typedBehindEscapes(text, carriesBytes) == null ? text : TEXT + text;
        }
        if (value instanceof Long number) {
            return NUMBER + Long.toUnsignedString(number);
        }
        return (value instanceof UUID ? UNIQUE : BINARY) + value;
    }

    private static Identifier read(String text, boolean carriesBytes) {
        Identifier typed = typedBehindEscapes(text, carriesBytes);
        if (typed == null) {
            return new Identifier(text);
        }
        return text.startsWith(TEXT) ? new Identifier(text.substring(TEXT.length())) : typed;
    }

    /** Only the very spelling that would be written counts: any other could not be given back as it came. */
    private static @Nullable Identifier typedBehindEscapes(String text, boolean carriesBytes) {
        int start = 0;
        while (text.startsWith(TEXT, start)) {
            start += TEXT.length();
        }
        String spelling = text.substring(start);
        Object value = parseTyped(spelling);
        if (value == null || (carriesBytes && value instanceof Bytes bytes && !bytes.isUtf8())) {
            return null;
        }
        Identifier typed = new Identifier(value);
        return typed.spell(carriesBytes).equals(spelling) ? typed : null;
    }

    private static @Nullable Object parseTyped(String spelling) {
        try {
            if (spelling.startsWith(NUMBER)) {
                return Long.parseUnsignedLong(spelling.substring(NUMBER.length()));
            }
            if (spelling.startsWith(UNIQUE)) {
                return UUID.fromString(spelling.substring(UNIQUE.length()));
            }
            if (spelling.startsWith(BINARY)) {
                return Bytes.wrap(HexFormat.of().parseHex(spelling.substring(BINARY.length())));
            }
            return null;
        } catch (IllegalArgumentException ordinaryText) {
            return null;
        }
    }
}

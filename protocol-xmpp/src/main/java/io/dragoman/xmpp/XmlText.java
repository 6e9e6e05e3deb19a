package io.dragoman.xmpp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dragoman.api.message.Bytes;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Which text XML 1.0 can hold, and how other text is spelled. */
final class XmlText {
    private static final String ENCODED = "base64:";
    private static final int EXCERPT_CHARACTERS = 400;

    private XmlText() {}

    static boolean holds(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || c >= Character.MIN_SURROGATE) {
                int codePoint = text.codePointAt(i);
                if (!holds(codePoint)) {
                    return false;
                }
                i += Character.charCount(codePoint) - 1;
            }
        }
        return true;
    }

    /** Whether the bytes are UTF-8 for text that XML holds. */
    static boolean holds(Bytes utf8) {
        byte[] array = utf8.array();
        int end = utf8.offset() + utf8.length();
        boolean ascii = true;
        for (int i = utf8.offset(); i < end; i++) {
            byte b = array[i];
            if (b < 0) {
                ascii = false;
                boolean nonCharacter =
                        b == (byte) 0xEF && i + 2 < end && array[i + 1] == (byte) 0xBF && (array[i + 2] | 1) == -0x41;
                if (nonCharacter) { // U+FFFE or U+FFFF
                    return false;
                }
            } else if (b < ' ' && !holds(b)) {
                return false;
            }
        }
        return ascii || utf8.isUtf8();
    }

    /** The start of a text that is meant for people, with a replacement for whatever XML cannot hold. */
    static String excerpt(String text) {
        StringBuilder shown = new StringBuilder();
        text.codePoints().limit(EXCERPT_CHARACTERS).forEach(c -> shown.appendCodePoint(holds(c) ? c : 0xFFFD));
        return shown.toString();
    }

    /**
     * Spells any text for an attribute: as it is if XML holds it, or else as {@code base64:} and its UTF-8 in Base64.
     * This and {@link #fromLabel} are one-to-one in both directions, so a value that is copied comes back the same.
     */
    static String toLabel(String text) {
        return needsEncoding(text) ? encode(text) : text;
    }

    static String fromLabel(String label) {
        String decoded = decode(label);
        return decoded != null && needsEncoding(decoded) ? decoded : label;
    }

    private static boolean needsEncoding(String text) {
        String decoded = decode(text);
        return decoded == null ? !holds(text) : needsEncoding(decoded);
    }

    private static String encode(String text) {
        return ENCODED + Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }

    /** Null unless the label is the very spelling that {@link #encode} gives. */
    private static @Nullable String decode(String label) {
        if (!label.startsWith(ENCODED)) {
            return null;
        }
        try {
            String text = new String(Base64.getDecoder().decode(label.substring(ENCODED.length())), UTF_8);
            return encode(text).equals(label) ? text : null;
        } catch (IllegalArgumentException ordinaryText) {
            return null;
        }
    }

    private static boolean holds(int codePoint) {
        if (codePoint < ' ') {
            return codePoint == '\t' || codePoint == '\n' || codePoint == '\r';
        }
        return codePoint < Character.MIN_SURROGATE
                || (codePoint > Character.MAX_SURROGATE && codePoint != 0xFFFE && codePoint != 0xFFFF);
    }
}

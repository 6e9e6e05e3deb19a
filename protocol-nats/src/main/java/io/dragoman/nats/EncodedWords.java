package io.dragoman.nats;

import io.dragoman.api.message.Bytes;
import java.util.Base64;

/**
 * Fits any text into a header, whose name and value are printable ASCII. What is not becomes one encoded word of RFC
 * 2047, as does text that already looks like one.
 */
final class EncodedWords {
    private static final String START = "=?UTF-8?B?";
    private static final String END = "?=";

    private EncodedWords() {}

    static String forName(String name) {
        return name.isEmpty() || name.contains(":") || name.contains(" ") ? encode(name) : forValue(name);
    }

    static String forValue(String value) {
        boolean fits = value.chars().allMatch(character -> character >= ' ' && character <= '~')
                && value.strip().length() == value.length()
                && !value.startsWith(START);
        return fits ? value : encode(value);
    }

    /** What is no well-formed word stays as it is. */
    static String decode(String text) {
        if (text.length() < START.length() + END.length() || !text.startsWith(START) || !text.endsWith(END)) {
            return text;
        }
        try {
            String base64 = text.substring(START.length(), text.length() - END.length());
            Bytes utf8 = Bytes.wrap(Base64.getDecoder().decode(base64));
            return utf8.isUtf8() ? utf8.text() : text;
        } catch (IllegalArgumentException notBase64) {
            return text;
        }
    }

    private static String encode(String text) {
        return START + Base64.getEncoder().encodeToString(Bytes.utf8(text).toArray()) + END;
    }
}

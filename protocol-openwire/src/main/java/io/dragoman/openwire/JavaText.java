package io.dragoman.openwire;

import io.dragoman.api.message.Bytes;
import java.io.IOException;
import java.io.UTFDataFormatException;
import java.io.UncheckedIOException;
import org.apache.activemq.util.MarshallingSupport;
import org.jspecify.annotations.Nullable;

/**
 * Text as OpenWire holds it, in Java's modified UTF-8. That differs from UTF-8 in two characters only: zero takes two
 * bytes, and one beyond U+FFFF takes two sequences of three.
 */
final class JavaText {
    /** The longest string that a tight command can hold. */
    static final int MAX_FIELD_BYTES = Short.MAX_VALUE - 1;

    private JavaText() {}

    /** Reads either encoding. Returns null if it is neither. */
    static @Nullable String decode(Bytes encoded) {
        if (encoded.isUtf8()) {
            return encoded.text();
        }
        try {
            return MarshallingSupport.convertUTF8WithBuf(
                    encoded.array(), new char[encoded.length()], encoded.offset(), encoded.length());
        } catch (UTFDataFormatException malformed) {
            return null;
        }
    }

    static Bytes encode(String text) {
        byte[] encoded = new byte[Math.toIntExact(MarshallingSupport.countUTFBytes(text))];
        try {
            MarshallingSupport.writeUTFBytesToBuffer(text, encoded.length, encoded, 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Bytes.wrap(encoded);
    }

    /** Returns the same bytes where the two encodings agree. */
    static Bytes fromUtf8(Bytes utf8) {
        for (int i = utf8.offset(); i < utf8.offset() + utf8.length(); i++) {
            if (utf8.array()[i] == 0 || (utf8.array()[i] & 0xF0) == 0xF0) {
                return encode(utf8.text());
            }
        }
        return utf8;
    }

    /** Whether the bytes hold what could be a zero or a surrogate. */
    static boolean mayDifferFromUtf8(Bytes encoded) {
        byte[] bytes = encoded.array();
        for (int i = encoded.offset() + 1; i < encoded.offset() + encoded.length(); i++) {
            int pair = (bytes[i - 1] & 0xFF) << 8 | (bytes[i] & 0xFF);
            if (pair == 0xC080 || (pair & 0xFFE0) == 0xEDA0) {
                return true;
            }
        }
        return false;
    }

    static boolean fitsField(String text) {
        return text.length() <= MAX_FIELD_BYTES / 3 || MarshallingSupport.countUTFBytes(text) <= MAX_FIELD_BYTES;
    }
}

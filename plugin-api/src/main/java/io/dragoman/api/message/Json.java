package io.dragoman.api.message;

import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes {@link Values} as JSON, straight into one array whose size is known before it is made. */
final class Json {
    private static final int LONGEST_NUMBER_BYTES = 26;
    private static final int LONGEST_ESCAPE_BYTES = 6;

    /** A multiple of three, so that only the last piece is padded. */
    private static final int BASE64_PIECE_BYTES = 3 << 10;

    private static final int TEXT_PIECE_CHARACTERS = 4 << 10;

    private final byte[] out;
    private int length;

    private Json(long capacity) {
        out = new byte[Math.toIntExact(capacity)];
    }

    /** In UTF-8. */
    static Bytes of(@Nullable Object value) {
        Json json = new Json(mostBytes(value));
        json.write(value);
        return Bytes.wrap(json.out, 0, json.length);
    }

    /** At most how long a value's JSON is. */
    static long mostBytes(@Nullable Object value) {
        long bytes = 2;
        if (value instanceof Map<?, ?> map) {
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                bytes += mostBytes(Values.text(entry.getKey())) + mostBytes(entry.getValue()) + 2;
            }
        } else if (value instanceof List<?> list) {
            for (Object element : list) {
                bytes += mostBytes(element) + 1;
            }
        } else if (value instanceof Bytes binary) {
            bytes += (binary.length() + 2L) / 3 * 4;
        } else if (value instanceof Double || value instanceof Float) { // They are slow to spell.
            bytes = LONGEST_NUMBER_BYTES;
        } else {
            String text = String.valueOf(value);
            for (int i = 0; i < text.length(); i++) {
                char c = text.charAt(i);
                bytes += c < ' ' ? LONGEST_ESCAPE_BYTES : c >= 0x800 ? 3 : c >= 0x80 || needsEscape(c) ? 2 : 1;
            }
        }
        return bytes;
    }

    private void write(@Nullable Object value) {
        String separator = "";
        if (value instanceof Map<?, ?> map) {
            put("{");
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                put(separator).quote(Values.text(entry.getKey())).put(":").write(entry.getValue());
                separator = ",";
            }
            put("}");
        } else if (value instanceof List<?> list) {
            put("[");
            for (Object element : list) {
                put(separator).write(element);
                separator = ",";
            }
            put("]");
        } else if (value instanceof Bytes binary) {
            quote(binary);
        } else if (value == null
                || value instanceof Boolean
                || (value instanceof Number number && Double.isFinite(number.doubleValue()))) {
            put(String.valueOf(value));
        } else {
            quote(value.toString());
        }
    }

    private void quote(Bytes binary) {
        put("\"");
        for (int from = 0; from < binary.length(); from += BASE64_PIECE_BYTES) {
            Bytes piece = binary.slice(from, Math.min(BASE64_PIECE_BYTES, binary.length() - from));
            put(Base64.getEncoder().encodeToString(piece.toArray()));
        }
        put("\"");
    }

    private Json quote(String text) {
        put("\"");
        int from = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (needsEscape(c)) {
                put(text.substring(from, i));
                put(c >= ' ' ? "\\" + c : (c < 0x10 ? "\\u000" : "\\u00") + Integer.toHexString(c));
                from = i + 1;
            } else if (i - from >= TEXT_PIECE_CHARACTERS && !Character.isLowSurrogate(c)) {
                put(text.substring(from, i));
                from = i;
            }
        }
        return put(text.substring(from)).put("\"");
    }

    private static boolean needsEscape(char c) {
        return c < ' ' || c == '"' || c == '\\';
    }

    private Json put(String text) {
        Bytes bytes = Bytes.utf8(text);
        System.arraycopy(bytes.array(), 0, out, length, bytes.length());
        length += bytes.length();
        return this;
    }
}

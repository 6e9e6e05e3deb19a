package io.dragoman.api.message;

import java.math.BigInteger;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The values that properties and structured bodies may hold, and how they read as text.
 *
 * <p>A value is null, a {@link Boolean}, {@link Byte}, {@link Short}, {@link Integer}, {@link Long}, {@link
 * BigInteger}, {@link Float}, {@link Double}, {@link String}, {@link Bytes}, {@link UUID} or {@link Instant}, or a
 * {@link List} of values, or a {@link Map} from strings to values.
 */
public final class Values {
    /** The deepest nesting of lists and maps. */
    public static final int MAX_DEPTH = 64;

    private static final int OBJECT_BYTES = 32;

    private Values() {}

    /** The usual text of a value: Base64 for bytes, ISO 8601 for a time, JSON for a list or map, empty for null. */
    public static String text(@Nullable Object value) {
        if (value instanceof Bytes bytes) {
            return Base64.getEncoder().encodeToString(bytes.toArray());
        }
        if (value instanceof List || value instanceof Map) {
            return json(value);
        }
        return value == null ? "" : value.toString();
    }

    /** The value as JSON. What JSON has no type for, NaN and the infinities too, is a string of its usual text. */
    public static String json(@Nullable Object value) {
        return Json.of(value).text();
    }

    /** Roughly the heap that a value takes. Throws {@link IllegalArgumentException} for what is not a value. */
    public static int footprint(@Nullable Object value) {
        return (int) Math.min(footprint(value, 0), Integer.MAX_VALUE / 4);
    }

    private static long footprint(@Nullable Object value, int depth) {
        if (depth > MAX_DEPTH) {
            throw new IllegalArgumentException("lists and maps nest at most " + MAX_DEPTH + " deep");
        }
        long bytes = OBJECT_BYTES;
        if (value instanceof String text) {
            bytes += text.length();
        } else if (value instanceof Bytes binary) {
            bytes += binary.length();
        } else if (value instanceof List<?> list) {
            for (Object element : list) {
                bytes += footprint(element, depth + 1);
            }
        } else if (value instanceof Map<?, ?> map) {
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                if (!(entry.getKey() instanceof String key)) {
                    throw new IllegalArgumentException("the keys of a map are strings");
                }
                bytes += 2 * OBJECT_BYTES + key.length() + footprint(entry.getValue(), depth + 1);
            }
        } else if (value != null && !isScalar(value)) {
            throw new IllegalArgumentException(
                    "a message cannot hold a " + value.getClass().getName());
        }
        return bytes;
    }

    private static boolean isScalar(Object value) {
        return value instanceof Boolean
                || value instanceof Integer
                || value instanceof Long
                || value instanceof Double
                || value instanceof Float
                || value instanceof Short
                || value instanceof Byte
                || value instanceof BigInteger
                || value instanceof UUID
                || value instanceof Instant;
    }
}

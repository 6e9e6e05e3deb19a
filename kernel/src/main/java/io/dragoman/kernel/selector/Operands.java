package io.dragoman.kernel.selector;

import io.dragoman.api.message.Property;
import java.time.Instant;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The values that expressions yield, and how each reads as a number, a truth or a string.
 *
 * <p>An operand is a {@link Boolean}, a {@link Number}, a {@link String}, {@link IdSpellings}, or an untyped {@link
 * Property}, which reads as whatever it meets. Anything else (bytes, a list, a map) is present but like nothing.
 */
final class Operands {
    private static final long MAX_EPOCH_SECONDS = Long.MAX_VALUE / 1000 - 1;

    private Operands() {}

    static @Nullable Object of(@Nullable Property property) {
        if (property == null || property.value() == null) {
            return null;
        }
        if (property.untyped()) {
            return property;
        }
        Object value = property.value();
        if (value instanceof Instant time && Math.abs(time.getEpochSecond()) <= MAX_EPOCH_SECONDS) {
            return time.toEpochMilli();
        }
        return value instanceof UUID ? value.toString() : value;
    }

    static @Nullable Number number(@Nullable Object operand) {
        if (operand instanceof Number number) {
            return number;
        }
        return operand instanceof Property untyped ? Numerals.decimal(untyped.text()) : null;
    }

    static Truth truth(@Nullable Object operand) {
        if (operand instanceof Boolean value) {
            return Truth.of(value);
        }
        if (operand instanceof Property untyped) {
            String text = untyped.text();
            if (text.equalsIgnoreCase("true")) {
                return Truth.TRUE;
            }
            if (text.equalsIgnoreCase("false")) {
                return Truth.FALSE;
            }
        }
        return Truth.UNKNOWN;
    }

    static boolean isString(Object operand) {
        return operand instanceof String || operand instanceof Property || operand instanceof IdSpellings;
    }

    /** Whether it is a string, and one of its spellings passes the test. */
    static boolean anySpelling(Object operand, Predicate<String> test) {
        if (operand instanceof String text) {
            return test.test(text);
        }
        if (operand instanceof Property untyped) {
            return test.test(untyped.text());
        }
        return operand instanceof IdSpellings id && (test.test(id.neutral()) || test.test(id.shown()));
    }

    /** Whether two strings have a spelling in common. */
    static boolean sameString(Object left, Object right) {
        if (right instanceof IdSpellings id) {
            return sameString(left, id.neutral()) || sameString(left, id.shown());
        }
        if (left instanceof IdSpellings) {
            return sameString(right, left);
        }
        return plain(left).equals(plain(right));
    }

    private static Object plain(Object string) {
        return string instanceof Property untyped ? untyped.text() : string;
    }
}

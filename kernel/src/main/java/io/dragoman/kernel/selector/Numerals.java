package io.dragoman.kernel.selector;

import java.math.BigInteger;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads numbers: Java's literals in a selector, and plain decimals in an untyped property. */
final class Numerals {
    private static final String DIGITS = "[0-9](?:[0-9_]*[0-9])?";
    private static final String HEX_DIGITS = "[0-9a-f](?:[0-9a-f_]*[0-9a-f])?";
    private static final String EXPONENT = "[+-]?" + DIGITS;
    private static final Pattern EXACT =
            Pattern.compile("(?:" + DIGITS + "|0x" + HEX_DIGITS + "|0b[01](?:[01_]*[01])?)l?");
    private static final Pattern APPROXIMATE = Pattern.compile(
            "(?:" + mantissa(DIGITS) + "(?:e" + EXPONENT + ")?|0x" + mantissa(HEX_DIGITS) + "p" + EXPONENT + ")[fd]?");

    private static final int MAX_LENGTH = 400;
    private static final int DIGITS_THAT_FIT_A_LONG = 18;

    private Numerals() {}

    private static String mantissa(String digits) {
        return "(?:" + digits + "(?:\\.(?:" + digits + ")?)?|\\." + digits + ")";
    }

    /**
     * The value of a literal, or null if it is malformed or out of range. The sign is given with it because the
     * smallest long has no positive twin.
     */
    static @Nullable Number literal(String spelling, boolean negative) {
        if (spelling.length() > MAX_LENGTH) {
            return null;
        }
        String lower = spelling.toLowerCase(Locale.ROOT);
        String bare = lower.replace("_", "");
        if (EXACT.matcher(lower).matches()) {
            return exact(bare.replace("l", ""), negative);
        }
        if (!APPROXIMATE.matcher(lower).matches()) {
            return null;
        }
        String signed = negative ? "-" + bare : bare;
        Number value = bare.endsWith("f") ? (Number) Float.valueOf(signed) : (Number) Double.valueOf(signed);
        return Double.isFinite(value.doubleValue()) ? value : null;
    }

    private static @Nullable Long exact(String digits, boolean negative) {
        try {
            if (!digits.startsWith("0")) {
                return Long.parseLong(negative ? "-" + digits : digits);
            }
            int radix = digits.startsWith("0x") ? 16 : digits.startsWith("0b") ? 2 : 8;
            long bits = Long.parseUnsignedLong(radix == 8 ? digits : digits.substring(2), radix);
            return negative ? -bits : bits;
        } catch (NumberFormatException outOfRange) {
            return null;
        }
    }

    /** The value of text such as {@code -7}, {@code 007} or {@code 2.5e3}, or null. Runs per message: never throws. */
    static @Nullable Number decimal(String text) {
        if (text.length() > MAX_LENGTH) {
            return null;
        }
        int start = afterSign(text, 0);
        int end = afterDigits(text, start);
        int digits = end - start;
        if (end == text.length() && digits > 0) {
            return digits <= DIGITS_THAT_FIT_A_LONG ? Long.valueOf(text) : new BigInteger(text);
        }
        if (text.startsWith(".", end)) {
            end = afterDigits(text, end + 1);
            digits = end - start - 1;
        }
        if (text.startsWith("e", end) || text.startsWith("E", end)) {
            int exponent = afterSign(text, end + 1);
            end = afterDigits(text, exponent);
            if (end == exponent) {
                return null;
            }
        }
        return end == text.length() && digits > 0 ? Double.valueOf(text) : null;
    }

    private static int afterSign(String text, int index) {
        return text.startsWith("-", index) || text.startsWith("+", index) ? index + 1 : index;
    }

    private static int afterDigits(String text, int start) {
        int index = start;
        while (index < text.length() && text.charAt(index) >= '0' && text.charAt(index) <= '9') {
            index++;
        }
        return index;
    }
}

package io.dragoman.amqp;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.qpid.proton.codec.EncodingCodes;
import org.jspecify.annotations.Nullable;

/** Turns a checked value of any AMQP type into one of the neutral {@link Values}. A descriptor is left out. */
final class NeutralValues {
    private NeutralValues() {}

    static @Nullable Object read(byte[] bytes, int start) {
        int at = Encoding.pastDescriptors(bytes, start);
        return read(bytes, bytes[at], at + 1);
    }

    private static @Nullable Object read(byte[] bytes, byte code, int at) {
        return switch (code) {
            case EncodingCodes.NULL -> null;
            case EncodingCodes.BOOLEAN_TRUE -> true;
            case EncodingCodes.BOOLEAN_FALSE -> false;
            case EncodingCodes.BOOLEAN -> bytes[at] != 0;
            case EncodingCodes.FLOAT -> Float.intBitsToFloat(Encoding.intAt(bytes, at));
            case EncodingCodes.DOUBLE -> Double.longBitsToDouble(Encoding.longAt(bytes, at));
            case EncodingCodes.DECIMAL32 -> decimal(new BigInteger(1, bytes, at, 4), 32);
            case EncodingCodes.DECIMAL64 -> decimal(new BigInteger(1, bytes, at, 8), 64);
            case EncodingCodes.DECIMAL128 -> decimal(new BigInteger(1, bytes, at, 16), 128);
            case EncodingCodes.CHAR -> character(Encoding.intAt(bytes, at));
            case EncodingCodes.TIMESTAMP -> Instant.ofEpochMilli(Encoding.longAt(bytes, at));
            case EncodingCodes.UUID -> new UUID(Encoding.longAt(bytes, at), Encoding.longAt(bytes, at + 8));
            case EncodingCodes.VBIN8, EncodingCodes.VBIN32 -> Encoding.content(bytes, code, at);
            case EncodingCodes.STR8, EncodingCodes.STR32, EncodingCodes.SYM8, EncodingCodes.SYM32 ->
                Encoding.content(bytes, code, at).text();
            case EncodingCodes.LIST0 -> List.of();
            case EncodingCodes.LIST8, EncodingCodes.LIST32 -> list(elements(bytes, code, at));
            case EncodingCodes.MAP8, EncodingCodes.MAP32 -> map(elements(bytes, code, at));
            case EncodingCodes.ARRAY8, EncodingCodes.ARRAY32 -> array(bytes, Encoding.sizeWidth(code), at);
            default -> integer(bytes, code, at);
        };
    }

    /** An unsigned number becomes the next wider signed one. */
    private static Object integer(byte[] bytes, byte code, int at) {
        return switch (code) {
            case EncodingCodes.BYTE -> bytes[at];
            case EncodingCodes.UBYTE -> (short) (bytes[at] & 0xFF);
            case EncodingCodes.SHORT -> (short) (bytes[at] << 8 | (bytes[at + 1] & 0xFF));
            case EncodingCodes.USHORT -> (bytes[at] & 0xFF) << 8 | (bytes[at + 1] & 0xFF);
            case EncodingCodes.SMALLINT -> (int) bytes[at];
            case EncodingCodes.INT -> Encoding.intAt(bytes, at);
            case EncodingCodes.UINT0, EncodingCodes.ULONG0 -> 0L;
            case EncodingCodes.SMALLUINT, EncodingCodes.SMALLULONG -> bytes[at] & 0xFFL;
            case EncodingCodes.UINT -> Integer.toUnsignedLong(Encoding.intAt(bytes, at));
            case EncodingCodes.SMALLLONG -> (long) bytes[at];
            case EncodingCodes.LONG -> Encoding.longAt(bytes, at);
            case EncodingCodes.ULONG -> bytes[at] < 0 ? new BigInteger(1, bytes, at, 8) : Encoding.longAt(bytes, at);
            default -> throw new IllegalStateException("unchecked bytes: " + EncodingCodes.toString(code));
        };
    }

    private static ValueReader elements(byte[] bytes, byte code, int at) {
        return new ValueReader(bytes, at + 2 * Encoding.sizeWidth(code), at + (int) Encoding.length(bytes, code, at));
    }

    static List<@Nullable Object> list(ValueReader elements) {
        List<@Nullable Object> list = new ArrayList<>();
        while (elements.hasNext()) {
            list.add(elements.neutral());
        }
        return list;
    }

    private static Map<String, @Nullable Object> map(ValueReader entries) {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        while (entries.hasNext()) {
            map.put(key(entries), entries.neutral());
        }
        return map;
    }

    /** JSON in a key would be quoted again at each level, doubling its length, so such a key is spelled in Base64. */
    private static String key(ValueReader entries) {
        Bytes encoded = entries.encoded();
        Object key = read(encoded.array(), encoded.offset());
        if (key instanceof List || key instanceof Map) {
            return Values.text(encoded);
        }
        return Values.text(key);
    }

    private static List<@Nullable Object> array(byte[] bytes, int width, int start) {
        int count = (int) Encoding.sizeAt(bytes, start + width, width);
        if (count == 0) {
            return List.of();
        }
        List<@Nullable Object> list = new ArrayList<>(count);
        int at = Encoding.pastDescriptors(bytes, start + 2 * width);
        byte code = bytes[at++];
        for (int i = 0; i < count; i++) {
            list.add(read(bytes, code, at));
            at += (int) Encoding.length(bytes, code, at);
        }
        return list;
    }

    private static String character(int codePoint) {
        return Character.toString(Character.isValidCodePoint(codePoint) ? codePoint : 0xFFFD);
    }

    /** The text of an IEEE 754 decimal with a binary coefficient, which no neutral number could hold exactly. */
    private static String decimal(BigInteger bits, int width) {
        String sign = bits.testBit(width - 1) ? "-" : "";
        int combination = bitsOf(bits, width - 6, 5).intValue();
        if (combination >= 0b11110) {
            return combination == 0b11110 ? sign + "Infinity" : "NaN";
        }
        int exponentBits = width / 16 + 6;
        int digits = 9 * width / 32 - 2;
        int bias = (3 << (exponentBits - 3)) + digits - 2;
        // After the bits 11, the exponent sits two bits lower and the coefficient starts with an unwritten 100.
        boolean large = combination >= 0b11000;
        int coefficientBits = width - 1 - exponentBits - (large ? 2 : 0);
        BigInteger written = bitsOf(bits, 0, coefficientBits);
        BigInteger coefficient = large ? written.setBit(coefficientBits + 2) : written;
        int exponent = bitsOf(bits, coefficientBits, exponentBits).intValue() - bias;
        boolean canonical = coefficient.compareTo(BigInteger.TEN.pow(digits)) < 0;
        return sign + new BigDecimal(canonical ? coefficient : BigInteger.ZERO, -exponent);
    }

    private static BigInteger bitsOf(BigInteger bits, int lowest, int count) {
        return bits.shiftRight(lowest).and(BigInteger.ONE.shiftLeft(count).subtract(BigInteger.ONE));
    }
}

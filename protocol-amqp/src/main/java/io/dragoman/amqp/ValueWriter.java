package io.dragoman.amqp;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.dragoman.api.message.Bytes;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.qpid.proton.codec.EncodingCodes;
import org.jspecify.annotations.Nullable;

/** Encodes values into an array that grows as needed. Lists and maps are opened, filled and then closed. */
final class ValueWriter {
    private static final int SIZE_AND_COUNT_BYTES = 8;

    private byte[] bytes;
    private int at;

    ValueWriter(int expectedBytes) {
        bytes = new byte[expectedBytes];
    }

    /** What has been written. The writer must not be used afterwards. */
    Bytes finish() {
        return Bytes.wrap(bytes, 0, at);
    }

    ValueWriter descriptor(int code) {
        return code(EncodingCodes.DESCRIBED_TYPE_INDICATOR)
                .code(EncodingCodes.SMALLULONG)
                .code((byte) code);
    }

    /** Returns the mark to {@link #close} it with. */
    int openList() {
        return code(EncodingCodes.LIST32).reserve(SIZE_AND_COUNT_BYTES);
    }

    /** Returns the mark to {@link #close} it with. */
    int openMap() {
        return code(EncodingCodes.MAP32).reserve(SIZE_AND_COUNT_BYTES);
    }

    /** Ends a list or map. In a map, keys and values both count. */
    void close(int mark, int count) {
        Encoding.putInt(bytes, mark, at - mark - Integer.BYTES);
        Encoding.putInt(bytes, mark + Integer.BYTES, count);
    }

    ValueWriter nothing() {
        return code(EncodingCodes.NULL);
    }

    ValueWriter flag(boolean value) {
        return code(value ? EncodingCodes.BOOLEAN_TRUE : EncodingCodes.BOOLEAN_FALSE);
    }

    ValueWriter ubyte(int value) {
        return code(EncodingCodes.UBYTE).code((byte) value);
    }

    ValueWriter uint(int value) {
        return value == 0 ? code(EncodingCodes.UINT0) : code(EncodingCodes.UINT).fourBytes(value);
    }

    ValueWriter ulong(long value) {
        return code(EncodingCodes.ULONG).eightBytes(value);
    }

    /** Epoch milliseconds, or null for 0. */
    ValueWriter timestamp(long millis) {
        return millis == 0 ? nothing() : code(EncodingCodes.TIMESTAMP).eightBytes(millis);
    }

    ValueWriter string(@Nullable String text) {
        return text == null ? nothing() : sized(EncodingCodes.STR8, Bytes.utf8(text));
    }

    /** A character that is not ASCII becomes a question mark. */
    ValueWriter symbol(@Nullable String text) {
        return text == null ? nothing() : sized(EncodingCodes.SYM8, Bytes.wrap(text.getBytes(US_ASCII)));
    }

    /** The start of a binary, string or symbol, given by its short form's code. Its bytes must follow. */
    ValueWriter sizeOf(byte shortCode, int length) {
        return length <= 0xFF
                ? code(shortCode).code((byte) length)
                : code((byte) (shortCode | 0x10)).fourBytes(length);
    }

    /** Copies what is already encoded. */
    ValueWriter encoded(Bytes encoded) {
        int start = reserve(encoded.length());
        System.arraycopy(encoded.array(), encoded.offset(), bytes, start, encoded.length());
        return this;
    }

    /** One of the neutral {@link Values}. */
    ValueWriter neutral(@Nullable Object value) {
        if (value instanceof String text) {
            return string(text);
        } else if (value instanceof Number number) {
            return number(number);
        } else if (value instanceof Boolean truth) {
            return flag(truth);
        } else if (value instanceof Bytes binary) {
            return sized(EncodingCodes.VBIN8, binary);
        } else if (value instanceof UUID id) {
            return code(EncodingCodes.UUID)
                    .eightBytes(id.getMostSignificantBits())
                    .eightBytes(id.getLeastSignificantBits());
        } else if (value instanceof Instant time) {
            return instant(time);
        } else if (value instanceof List<?> list) {
            int mark = openList();
            list.forEach(this::neutral);
            close(mark, list.size());
            return this;
        } else if (value instanceof Map<?, ?> map) {
            int mark = openMap();
            map.forEach((key, element) -> neutral(key).neutral(element));
            close(mark, 2 * map.size());
            return this;
        }
        return nothing();
    }

    private ValueWriter number(Number number) {
        if (number instanceof Integer) {
            return code(EncodingCodes.INT).fourBytes(number.intValue());
        } else if (number instanceof Double) {
            return code(EncodingCodes.DOUBLE).eightBytes(Double.doubleToRawLongBits(number.doubleValue()));
        } else if (number instanceof Float) {
            return code(EncodingCodes.FLOAT).fourBytes(Float.floatToRawIntBits(number.floatValue()));
        } else if (number instanceof Byte) {
            return code(EncodingCodes.BYTE).code(number.byteValue());
        } else if (number instanceof Short) {
            return code(EncodingCodes.SHORT)
                    .code((byte) (number.intValue() >> 8))
                    .code(number.byteValue());
        } else if (number instanceof BigInteger big && big.bitLength() >= Long.SIZE) {
            return big.signum() > 0 && big.bitLength() == Long.SIZE ? ulong(big.longValue()) : string(big.toString());
        }
        return code(EncodingCodes.LONG).eightBytes(number.longValue());
    }

    private ValueWriter instant(Instant time) {
        if (Math.abs(time.getEpochSecond()) >= Long.MAX_VALUE / 1000) {
            return string(time.toString());
        }
        return code(EncodingCodes.TIMESTAMP).eightBytes(time.toEpochMilli());
    }

    private ValueWriter sized(byte shortCode, Bytes content) {
        return sizeOf(shortCode, content.length()).encoded(content);
    }

    private ValueWriter code(byte code) {
        int start = reserve(1);
        bytes[start] = code;
        return this;
    }

    private ValueWriter fourBytes(int value) {
        int start = reserve(Integer.BYTES);
        Encoding.putInt(bytes, start, value);
        return this;
    }

    private ValueWriter eightBytes(long value) {
        int start = reserve(Long.BYTES);
        Encoding.putLong(bytes, start, value);
        return this;
    }

    /** Returns where the reserved bytes start. It may replace the array. */
    private int reserve(int length) {
        int start = at;
        at += length;
        if (at > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(at, 2 * bytes.length));
        }
        return start;
    }
}

package io.dragoman.kernel.codec;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Values;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes each of the {@link Values} as a type byte and its content. */
final class ValueCodec {
    private static final int NULL = 0;
    private static final int BOOLEAN = 1;
    private static final int BYTE = 2;
    private static final int SHORT = 3;
    private static final int INTEGER = 4;
    private static final int LONG = 5;
    private static final int BIG_INTEGER = 6;
    private static final int FLOAT = 7;
    private static final int DOUBLE = 8;
    private static final int TEXT = 9;
    private static final int BYTES = 10;
    private static final int UNIQUE_ID = 11;
    private static final int TIME = 12;
    private static final int LIST = 13;
    private static final int MAP = 14;

    private ValueCodec() {}

    static void write(ByteWriter out, @Nullable Object value) {
        if (value == null) {
            out.putByte(NULL);
        } else if (value instanceof String text) {
            out.putByte(TEXT).putText(text);
        } else if (value instanceof Number number) {
            writeNumber(out, number);
        } else if (value instanceof Boolean flag) {
            out.putByte(BOOLEAN).putBoolean(flag);
        } else if (value instanceof Bytes bytes) {
            out.putByte(BYTES).putBytes(bytes);
        } else if (value instanceof UUID id) {
            out.putByte(UNIQUE_ID).putNumber(id.getMostSignificantBits()).putNumber(id.getLeastSignificantBits());
        } else if (value instanceof Instant time) {
            out.putByte(TIME).putSigned(time.getEpochSecond()).putNumber(time.getNano());
        } else if (value instanceof List<?> list) {
            out.putByte(LIST).putNumber(list.size());
            list.forEach(element -> write(out, element));
        } else {
            Map<?, ?> map = (Map<?, ?>) value;
            out.putByte(MAP).putNumber(map.size());
            map.forEach((key, element) -> write(out.putText(Values.text(key)), element));
        }
    }

    private static void writeNumber(ByteWriter out, Number number) {
        if (number instanceof Double real) {
            out.putByte(DOUBLE).putNumber(Double.doubleToRawLongBits(real));
        } else if (number instanceof Float real) {
            out.putByte(FLOAT).putFixedInt(Float.floatToRawIntBits(real));
        } else if (number instanceof BigInteger big) {
            out.putByte(BIG_INTEGER).putBytes(Bytes.wrap(big.toByteArray()));
        } else if (number instanceof Byte) {
            out.putByte(BYTE).putSigned(number.longValue());
        } else if (number instanceof Short) {
            out.putByte(SHORT).putSigned(number.longValue());
        } else {
            out.putByte(number instanceof Integer ? INTEGER : LONG).putSigned(number.longValue());
        }
    }

    static @Nullable Object read(ByteReader in) {
        int type = in.getByte();
        return switch (type) {
            case NULL -> null;
            case BOOLEAN -> in.getBoolean();
            case BYTE -> (byte) in.getSigned();
            case SHORT -> (short) in.getSigned();
            case INTEGER -> (int) in.getSigned();
            case LONG -> in.getSigned();
            case BIG_INTEGER -> new BigInteger(in.getBytes().toArray());
            case FLOAT -> Float.intBitsToFloat(in.getFixedInt());
            case DOUBLE -> Double.longBitsToDouble(in.getNumber());
            case TEXT -> in.getText();
            case BYTES -> in.getBytes();
            case UNIQUE_ID -> new UUID(in.getNumber(), in.getNumber());
            case TIME -> Instant.ofEpochSecond(in.getSigned(), in.getNumber());
            case LIST -> readList(in);
            case MAP -> readMap(in);
            default -> throw new IllegalStateException("a stored value has the unknown type " + type);
        };
    }

    private static List<@Nullable Object> readList(ByteReader in) {
        List<@Nullable Object> list = new ArrayList<>();
        for (int left = in.getInt(); left > 0; left--) {
            list.add(read(in));
        }
        return list;
    }

    private static Map<String, @Nullable Object> readMap(ByteReader in) {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        for (int left = in.getInt(); left > 0; left--) {
            map.put(in.getText(), read(in));
        }
        return map;
    }
}

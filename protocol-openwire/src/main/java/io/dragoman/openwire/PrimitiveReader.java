package io.dragoman.openwire;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Values;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.activemq.util.MarshallingSupport;
import org.jspecify.annotations.Nullable;

/**
 * Reads the typed values of properties, map bodies and stream bodies as the broker's {@link Values}. The library's
 * reader loses the order of a map, and has no limit on the values of a whole message.
 *
 * <p>It throws a {@link Fault} for what is malformed. A byte array that it returns is a slice of its input.
 */
final class PrimitiveReader {
    // What the objects take that a value, and the entry of a map, become.
    private static final int VALUE_BYTES = 56;
    private static final int ENTRY_BYTES = 120;

    private final Allowance allowance;
    private final Bytes source;
    private final ByteBuffer in;
    private int valuesLeft = Limits.MAX_VALUES;

    private PrimitiveReader(Bytes source, Allowance allowance) {
        this.allowance = allowance;
        this.source = source;
        this.in = ByteBuffer.wrap(source.array(), source.offset(), source.length());
    }

    /** A counted list of names and values. No bytes at all are an empty one. */
    static Map<String, @Nullable Object> map(Bytes encoded) {
        return map(encoded, Allowance.UNCOUNTED);
    }

    static Map<String, @Nullable Object> map(Bytes encoded, Allowance allowance) {
        try {
            return encoded.length() == 0 ? Map.of() : new PrimitiveReader(encoded, allowance).readMap(1);
        } catch (BufferUnderflowException e) {
            throw truncated();
        }
    }

    /** The entries of a well-formed map, still encoded: a name, its value, the next name and so on. */
    static List<Bytes> split(Bytes map) {
        PrimitiveReader reader = new PrimitiveReader(map, Allowance.UNCOUNTED);
        List<Bytes> pieces = new ArrayList<>();
        for (int remaining = reader.in.getInt(); remaining > 0; remaining--) {
            pieces.add(reader.readBytes(reader.in.getChar()));
            int start = reader.in.position();
            reader.readValue(1);
            pieces.add(map.slice(start - map.offset(), reader.in.position() - start));
        }
        return pieces;
    }

    /** The entries of a well-formed map, still encoded, without its count or any padding after them. */
    static Bytes entries(Bytes map) {
        PrimitiveReader reader = new PrimitiveReader(map, Allowance.UNCOUNTED);
        reader.readMap(1);
        return map.slice(Integer.BYTES, reader.in.position() - map.offset() - Integer.BYTES);
    }

    /** Values up to the end of the bytes. */
    static List<@Nullable Object> stream(Bytes encoded, Allowance allowance) {
        PrimitiveReader reader = new PrimitiveReader(encoded, allowance);
        List<@Nullable Object> values = new ArrayList<>();
        try {
            while (reader.in.hasRemaining()) {
                values.add(reader.readValue(1));
            }
        } catch (BufferUnderflowException e) {
            throw truncated();
        }
        return values;
    }

    private Map<String, @Nullable Object> readMap(int depth) {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        for (int remaining = in.getInt(); remaining > 0; remaining--) {
            allowance.reserve(ENTRY_BYTES);
            map.put(readText(in.getChar()), readValue(depth));
        }
        return map;
    }

    private List<@Nullable Object> readList(int depth) {
        List<@Nullable Object> list = new ArrayList<>();
        for (int remaining = in.getInt(); remaining > 0; remaining--) {
            list.add(readValue(depth));
        }
        return list;
    }

    private @Nullable Object readValue(int depth) {
        int nesting = allowance.limits().nesting();
        if (depth > nesting) {
            throw Fault.badMessage("lists and maps nest at most " + nesting + " deep (limits.max_nesting)");
        }
        if (--valuesLeft < 0) {
            throw Fault.badMessage("a message holds at most " + Limits.MAX_VALUES + " values");
        }
        allowance.reserve(VALUE_BYTES);
        byte type = in.get();
        return switch (type) {
            case MarshallingSupport.NULL -> null;
            case MarshallingSupport.BOOLEAN_TYPE -> in.get() != 0;
            case MarshallingSupport.BYTE_TYPE -> in.get();
            case MarshallingSupport.CHAR_TYPE -> String.valueOf(in.getChar());
            case MarshallingSupport.SHORT_TYPE -> in.getShort();
            case MarshallingSupport.INTEGER_TYPE -> in.getInt();
            case MarshallingSupport.LONG_TYPE -> in.getLong();
            case MarshallingSupport.FLOAT_TYPE -> in.getFloat();
            case MarshallingSupport.DOUBLE_TYPE -> in.getDouble();
            case MarshallingSupport.STRING_TYPE -> readText(in.getChar());
            case MarshallingSupport.BIG_STRING_TYPE -> readText(in.getInt());
            case MarshallingSupport.BYTE_ARRAY_TYPE -> readBytes(in.getInt());
            case MarshallingSupport.MAP_TYPE -> readMap(depth + 1);
            case MarshallingSupport.LIST_TYPE -> readList(depth + 1);
            default -> throw Fault.badMessage("a value has the unknown type " + type);
        };
    }

    private String readText(int length) {
        Bytes encoded = readBytes(length);
        allowance.reserve((long) Character.BYTES * length);
        String text = JavaText.decode(encoded);
        return text == null ? encoded.text() : text;
    }

    private Bytes readBytes(int length) {
        if (length < 0 || length > in.remaining()) {
            throw truncated();
        }
        Bytes bytes = source.slice(in.position() - source.offset(), length);
        in.position(in.position() + length);
        return bytes;
    }

    private static Fault truncated() {
        return Fault.badMessage("a value runs past the end of its map or stream");
    }
}

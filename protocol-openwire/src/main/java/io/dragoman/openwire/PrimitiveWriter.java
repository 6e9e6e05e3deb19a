package io.dragoman.openwire;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Values;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.apache.activemq.util.MarshallingSupport;
import org.jspecify.annotations.Nullable;

/**
 * Writes the broker's {@link Values} as properties, a map body or a stream body. What OpenWire has no type for becomes its
 * usual text. It throws a {@link Fault} for a name that is too long.
 */
final class PrimitiveWriter {
    private static final int MAX_SHORT_TEXT_BYTES = 0xFFFF;

    private final ByteBuf out = Unpooled.buffer();

    private PrimitiveWriter() {}

    static Bytes map(Map<?, ?> entries) {
        return extendedMap(Bytes.EMPTY, entries);
    }

    /** An encoded map with more entries at its end, where they hide any earlier ones of the same name. */
    static Bytes extendedMap(Bytes encoded, Map<?, ?> more) {
        PrimitiveWriter writer = new PrimitiveWriter();
        int count = encoded.length() == 0
                ? 0
                : Math.max(ByteBuffer.wrap(encoded.array()).getInt(encoded.offset()), 0);
        writer.out.writeInt(count + more.size());
        if (count > 0) {
            writer.writeBytes(PrimitiveReader.entries(encoded));
        }
        writer.writeEntries(more);
        return writer.finish();
    }

    /** The same map with its own string values in true UTF-8. Names and what is nested stay as they are. */
    static Bytes withUtf8Values(Bytes map) {
        if (!JavaText.mayDifferFromUtf8(map)) {
            return map;
        }
        List<Bytes> pieces = PrimitiveReader.split(map);
        PrimitiveWriter writer = new PrimitiveWriter();
        writer.out.writeInt(pieces.size() / 2);
        for (int i = 0; i < pieces.size(); i += 2) {
            writer.out.writeShort(pieces.get(i).length());
            writer.writeBytes(pieces.get(i));
            Bytes value = pieces.get(i + 1);
            byte type = value.array()[value.offset()];
            if (type == MarshallingSupport.STRING_TYPE || type == MarshallingSupport.BIG_STRING_TYPE) {
                writer.writeText(Bytes.utf8(Values.text(
                        PrimitiveReader.stream(value, Allowance.UNCOUNTED).get(0))));
            } else {
                writer.writeBytes(value);
            }
        }
        return writer.finish();
    }

    /** A stream cannot nest, so a list or map in it is JSON text. */
    static Bytes stream(List<?> values) {
        PrimitiveWriter writer = new PrimitiveWriter();
        for (Object value : values) {
            writer.writeValue(value instanceof List || value instanceof Map ? Values.json(value) : value);
        }
        return writer.finish();
    }

    private void writeEntries(Map<?, ?> entries) {
        entries.forEach((name, value) -> {
            Bytes encoded = JavaText.encode(String.valueOf(name));
            if (encoded.length() > MAX_SHORT_TEXT_BYTES) {
                throw Fault.badMessage("a name in a map has more than " + MAX_SHORT_TEXT_BYTES + " bytes");
            }
            out.writeShort(encoded.length());
            writeBytes(encoded);
            writeValue(value);
        });
    }

    private void writeValue(@Nullable Object value) {
        if (value == null) {
            out.writeByte(MarshallingSupport.NULL);
        } else if (value instanceof Boolean flag) {
            out.writeByte(MarshallingSupport.BOOLEAN_TYPE).writeBoolean(flag);
        } else if (value instanceof Byte number) {
            out.writeByte(MarshallingSupport.BYTE_TYPE).writeByte(number);
        } else if (value instanceof Short number) {
            out.writeByte(MarshallingSupport.SHORT_TYPE).writeShort(number);
        } else if (value instanceof Integer number) {
            out.writeByte(MarshallingSupport.INTEGER_TYPE).writeInt(number);
        } else if (value instanceof Long number) {
            out.writeByte(MarshallingSupport.LONG_TYPE).writeLong(number);
        } else if (value instanceof Float number) {
            out.writeByte(MarshallingSupport.FLOAT_TYPE).writeFloat(number);
        } else if (value instanceof Double number) {
            out.writeByte(MarshallingSupport.DOUBLE_TYPE).writeDouble(number);
        } else if (value instanceof Bytes bytes) {
            out.writeByte(MarshallingSupport.BYTE_ARRAY_TYPE).writeInt(bytes.length());
            writeBytes(bytes);
        } else if (value instanceof Map<?, ?> map) {
            out.writeByte(MarshallingSupport.MAP_TYPE).writeInt(map.size());
            writeEntries(map);
        } else if (value instanceof List<?> list) {
            out.writeByte(MarshallingSupport.LIST_TYPE).writeInt(list.size());
            list.forEach(this::writeValue);
        } else {
            writeText(JavaText.encode(Values.text(value)));
        }
    }

    private void writeText(Bytes encoded) {
        // Some clients read the short form's length as signed.
        if (encoded.length() <= Short.MAX_VALUE) {
            out.writeByte(MarshallingSupport.STRING_TYPE).writeShort(encoded.length());
        } else {
            out.writeByte(MarshallingSupport.BIG_STRING_TYPE).writeInt(encoded.length());
        }
        writeBytes(encoded);
    }

    private void writeBytes(Bytes bytes) {
        out.writeBytes(bytes.array(), bytes.offset(), bytes.length());
    }

    private Bytes finish() {
        return Bytes.wrap(out.array(), out.arrayOffset(), out.writerIndex());
    }
}

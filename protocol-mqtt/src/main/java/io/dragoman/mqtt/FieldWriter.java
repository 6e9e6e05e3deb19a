package io.dragoman.mqtt;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.protocol.Uncarriable;
import io.netty.buffer.ByteBuf;
import java.util.Arrays;

/**
 * Collects MQTT's data types in an array, because a packet's size must be known, and held against the client's limit,
 * before any of it is sent. What does not fit its type is {@link Uncarriable}.
 */
final class FieldWriter {
    /** The longest string or binary field. */
    static final int MAX_FIELD_BYTES = 65_535;

    private static final byte[] NOTHING = {};
    private static final int FIRST_CAPACITY = 64;

    private byte[] array = NOTHING;
    private int size;

    static int variableIntegerSize(long value) {
        return value < 1 << 7 ? 1 : value < 1 << 14 ? 2 : value < 1 << 21 ? 3 : 4;
    }

    /** The size of a whole packet, with its fixed header. */
    static long packetSize(long remainingLength) {
        return 1 + variableIntegerSize(remainingLength) + remainingLength;
    }

    static void writeVariableInteger(ByteBuf out, int value) {
        int rest = value;
        for (; rest >= 0x80; rest >>>= 7) {
            out.writeByte(rest | 0x80);
        }
        out.writeByte(rest);
    }

    /** The UTF-8 of a text that every client can read. */
    static Bytes encode(String text, String field) {
        int disallowed = SafeText.firstDisallowed(text);
        if (disallowed != SafeText.NONE) {
            throw new Uncarriable(String.format("MQTT cannot carry U+%04X in %s", disallowed, field));
        }
        return fitting(Bytes.utf8(text), field);
    }

    int size() {
        return size;
    }

    FieldWriter oneByte(int value) {
        makeRoom(1);
        array[size++] = (byte) value;
        return this;
    }

    FieldWriter twoBytes(int value) {
        return oneByte(value >> 8).oneByte(value);
    }

    FieldWriter fourBytes(int value) {
        return twoBytes(value >> 16).twoBytes(value);
    }

    FieldWriter variableInteger(int value) {
        int rest = value;
        for (; rest >= 0x80; rest >>>= 7) {
            oneByte(rest | 0x80);
        }
        return oneByte(rest);
    }

    FieldWriter binary(Bytes bytes, String field) {
        return twoBytes(fitting(bytes, field).length()).raw(bytes);
    }

    FieldWriter text(String text, String field) {
        return binary(encode(text, field), field);
    }

    FieldWriter raw(Bytes bytes) {
        makeRoom(bytes.length());
        System.arraycopy(bytes.array(), bytes.offset(), array, size, bytes.length());
        size += bytes.length();
        return this;
    }

    /** A view of what has been written so far. */
    Bytes written() {
        return Bytes.wrap(array, 0, size);
    }

    void copyTo(ByteBuf out) {
        out.writeBytes(array, 0, size);
    }

    private void makeRoom(int bytes) {
        if (bytes > array.length - size) {
            if (bytes > Limits.PROTOCOL_PACKET_BYTES - size) {
                throw new Uncarriable("the properties are larger than an MQTT packet");
            }
            array = Arrays.copyOf(array, Math.max(size + bytes, Math.max(FIRST_CAPACITY, 2 * size)));
        }
    }

    private static Bytes fitting(Bytes bytes, String field) {
        if (bytes.length() > MAX_FIELD_BYTES) {
            throw new Uncarriable(
                    field + " has " + bytes.length() + " bytes, and MQTT carries at most " + MAX_FIELD_BYTES);
        }
        return bytes;
    }
}

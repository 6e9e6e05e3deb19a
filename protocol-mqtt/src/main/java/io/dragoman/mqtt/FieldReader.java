package io.dragoman.mqtt;

import io.dragoman.api.message.Bytes;

/**
 * Reads MQTT's data types from a range of a borrowed array. A field that is malformed, or runs past the end, is a
 * {@link Violation} that names it.
 */
final class FieldReader {
    private final byte[] array;
    private final int end;
    private int position;

    FieldReader(byte[] array, int position, int end) {
        this.array = array;
        this.position = position;
        this.end = end;
    }

    boolean hasMore() {
        return position < end;
    }

    int oneByte(String field) {
        return array[take(1, field)] & 0xFF;
    }

    int twoBytes(String field) {
        int at = take(2, field);
        return (array[at] & 0xFF) << 8 | (array[at + 1] & 0xFF);
    }

    /** The bits of an unsigned number. */
    int fourBytes(String field) {
        return twoBytes(field) << 16 | twoBytes(field);
    }

    int variableInteger(String field) {
        int value = 0;
        for (int shift = 0; shift < 28; shift += 7) {
            int digit = oneByte(field);
            value |= (digit & 0x7F) << shift;
            if (digit == 0 && shift > 0) {
                throw Violation.malformed(field + " is not written in the fewest bytes");
            }
            if (digit < 0x80) {
                return value;
            }
        }
        throw Violation.malformed(field + " takes more than four bytes");
    }

    int packetId() {
        return checkedPacketId(twoBytes("the packet identifier"));
    }

    static int checkedPacketId(int packetId) {
        if (packetId == 0) {
            throw Violation.protocolError("the packet identifier is 0");
        }
        return packetId;
    }

    /** A view of the array, not a copy. */
    Bytes binary(String field) {
        int length = twoBytes(field);
        return Bytes.wrap(array, take(length, field), length);
    }

    String text(String field) {
        return decode(binary(field), field);
    }

    static String decode(Bytes utf8, String field) {
        if (!utf8.isUtf8()) {
            throw Violation.malformed(field + " is not well-formed UTF-8");
        }
        String text = utf8.text();
        if (text.indexOf(0) >= 0) {
            throw Violation.malformed(field + " holds U+0000");
        }
        return text;
    }

    /** A reader of the next so many bytes, which this one skips. */
    FieldReader part(int length, String field) {
        int start = take(length, field);
        return new FieldReader(array, start, start + length);
    }

    /** A view of all that is left. */
    Bytes rest() {
        int start = position;
        position = end;
        return Bytes.wrap(array, start, end - start);
    }

    void expectEnd(PacketType type) {
        if (hasMore()) {
            throw Violation.malformed(type + " has " + (end - position) + " bytes too many");
        }
    }

    private int take(int length, String field) {
        if (length > end - position) {
            throw Violation.malformed(field + " is cut short");
        }
        int start = position;
        position += length;
        return start;
    }
}

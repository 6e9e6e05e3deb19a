package io.dragoman.amqp;

import io.dragoman.api.message.Bytes;
import org.apache.qpid.proton.codec.EncodingCodes;
import org.jspecify.annotations.Nullable;

/**
 * Reads values, one after another, from bytes that {@link EncodingCheck} has passed. It borrows them, and what it
 * returns may be slices of them. Past the last value it reads nulls, as a list's missing fields are. A value of the
 * wrong type is a {@link Fault}.
 */
final class ValueReader {
    private final byte[] bytes;
    private final int end;
    private int at;

    ValueReader(byte[] bytes, int start, int end) {
        this.bytes = bytes;
        this.at = start;
        this.end = end;
    }

    ValueReader(Bytes range) {
        this(range.array(), range.offset(), range.offset() + range.length());
    }

    boolean hasNext() {
        return at < end;
    }

    /** The index of the next value in the array behind these bytes. */
    int position() {
        return at;
    }

    /** The type code of the next value, which stays unread. */
    byte peek() {
        return at < end ? bytes[at] : EncodingCodes.NULL;
    }

    /** Whether the next value is null or missing. If it is, it has now been read. */
    boolean skipNull() {
        if (peek() != EncodingCodes.NULL) {
            return false;
        }
        at = Math.min(at + 1, end);
        return true;
    }

    void skip() {
        if (at < end) {
            at = Encoding.endOf(bytes, at);
        }
    }

    /** The next value as it is encoded; no bytes if it is missing. */
    Bytes encoded() {
        int start = at;
        skip();
        return Bytes.wrap(bytes, start, at - start);
    }

    /** The next value as one of the neutral {@link Values}. */
    @Nullable
    Object neutral() {
        int start = at;
        skip();
        return start == at ? null : NeutralValues.read(bytes, start);
    }

    /** Reads a descriptor and stops at the value that it describes. */
    int descriptor() {
        if (peek() != EncodingCodes.DESCRIBED_TYPE_INDICATOR) {
            throw unexpected("a described type");
        }
        at++;
        if (peek() == EncodingCodes.SYM8 || peek() == EncodingCodes.SYM32) {
            return Descriptor.named(content().text());
        }
        long code = unsigned(Descriptor.UNKNOWN);
        return code >>> Byte.SIZE == 0 ? (int) code : Descriptor.UNKNOWN;
    }

    /** The elements of a list; none for null. */
    ValueReader list() {
        return switch (peek()) {
            case EncodingCodes.NULL, EncodingCodes.LIST0, EncodingCodes.LIST8, EncodingCodes.LIST32 -> elements();
            default -> throw unexpected("a list");
        };
    }

    /** The keys and values of a map, in turn; none for null. */
    ValueReader map() {
        return switch (peek()) {
            case EncodingCodes.NULL, EncodingCodes.MAP8, EncodingCodes.MAP32 -> elements();
            default -> throw unexpected("a map");
        };
    }

    /** A boolean; false for null. */
    boolean flag() {
        boolean value = switch (peek()) {
            case EncodingCodes.BOOLEAN_TRUE -> true;
            case EncodingCodes.BOOLEAN_FALSE, EncodingCodes.NULL -> false;
            case EncodingCodes.BOOLEAN -> bytes[at + 1] != 0;
            default -> throw unexpected("a boolean");
        };
        skip();
        return value;
    }

    /** An unsigned number of any width. */
    long unsigned(long ifNull) {
        long value = switch (peek()) {
            case EncodingCodes.NULL -> ifNull;
            case EncodingCodes.UINT0, EncodingCodes.ULONG0 -> 0;
            case EncodingCodes.UBYTE, EncodingCodes.SMALLUINT, EncodingCodes.SMALLULONG -> bytes[at + 1] & 0xFF;
            case EncodingCodes.UINT -> Integer.toUnsignedLong(Encoding.intAt(bytes, at + 1));
            case EncodingCodes.ULONG -> Encoding.longAt(bytes, at + 1);
            default -> throw unexpected("an unsigned number");
        };
        skip();
        return value;
    }

    /** A uint, or -1 for null. */
    long optionalUint() {
        if (peek() == EncodingCodes.ULONG) {
            throw unexpected("a uint");
        }
        return unsigned(-1);
    }

    /** A uint that must be there. */
    long uint(String field) {
        long value = optionalUint();
        if (value < 0) {
            throw Fault.invalidField(field + " is missing");
        }
        return value;
    }

    /** Epoch milliseconds; 0 for null. */
    long timestamp() {
        long value = switch (peek()) {
            case EncodingCodes.NULL -> 0;
            case EncodingCodes.TIMESTAMP -> Encoding.longAt(bytes, at + 1);
            default -> throw unexpected("a timestamp");
        };
        skip();
        return value;
    }

    /** A string or a symbol. */
    @Nullable
    String text() {
        if (skipNull()) {
            return null;
        }
        if (!atText()) {
            throw unexpected("a string");
        }
        return content().text();
    }

    /** A binary; no bytes for null. */
    Bytes binary() {
        if (skipNull()) {
            return Bytes.EMPTY;
        }
        if (peek() != EncodingCodes.VBIN8 && peek() != EncodingCodes.VBIN32) {
            throw unexpected("a binary");
        }
        return content();
    }

    boolean atText() {
        return switch (peek()) {
            case EncodingCodes.STR8, EncodingCodes.STR32, EncodingCodes.SYM8, EncodingCodes.SYM32 -> true;
            default -> false;
        };
    }

    /** The bytes of the next value, which must be known to be a binary, string or symbol. */
    Bytes content() {
        Bytes content = Encoding.content(bytes, bytes[at], at + 1);
        at = content.offset() + content.length();
        return content;
    }

    private ValueReader elements() {
        int first = at + 1 + 2 * Encoding.sizeWidth(peek());
        skip();
        return new ValueReader(bytes, Math.min(first, at), at);
    }

    private Fault unexpected(String expected) {
        return Fault.decoding("expected " + expected + " but found " + EncodingCodes.toString(peek()));
    }
}

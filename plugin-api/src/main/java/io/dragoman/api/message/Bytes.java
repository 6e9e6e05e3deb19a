package io.dragoman.api.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A range of an array that nobody writes to any more, so that it can be shared without copies or counting. */
public final class Bytes implements Comparable<Bytes> {
    /** No bytes. */
    public static final Bytes EMPTY = wrap(new byte[0]);

    private final byte[] array;
    private final int offset;
    private final int length;

    private Bytes(byte[] array, int offset, int length) {
        this.array = array;
        this.offset = offset;
        this.length = length;
    }

    /** Takes over the array: the caller must not change it afterwards. */
    public static Bytes wrap(byte[] array) {
        return new Bytes(array, 0, array.length);
    }

    /** Takes over a range of the array: the caller must not change it afterwards. */
    public static Bytes wrap(byte[] array, int offset, int length) {
        return new Bytes(array, Objects.checkFromIndexSize(offset, length, array.length), length);
    }

    /** The text in UTF-8. */
    public static Bytes utf8(String text) {
        return wrap(text.getBytes(UTF_8));
    }

    /** The array behind this range, to copy from. It is borrowed and must not be changed. */
    public byte[] array() {
        return array;
    }

    /** Where the range starts in {@link #array}. */
    public int offset() {
        return offset;
    }

    /** How many bytes it has. */
    public int length() {
        return length;
    }

    /** A part of this range that shares its array. */
    public Bytes slice(int from, int sliceLength) {
        return new Bytes(array, offset + Objects.checkFromIndexSize(from, sliceLength, length), sliceLength);
    }

    /** Whether this is a part of the other range's own memory, and not merely equal to one. */
    public boolean isSliceOf(Bytes whole) {
        return array == whole.array && offset >= whole.offset && offset + length <= whole.offset + whole.length;
    }

    /** A copy that the caller may change. */
    public byte[] toArray() {
        return Arrays.copyOfRange(array, offset, offset + length);
    }

    /** Decodes UTF-8, with a replacement character for whatever is malformed. */
    public String text() {
        return new String(array, offset, length, UTF_8);
    }

    /** Whether this is well-formed UTF-8: no overlong form, surrogate or code point past U+10FFFF. */
    public boolean isUtf8() {
        int end = offset + length;
        int at = offset;
        while (at < end) {
            int lead = array[at++] & 0xFF;
            if (lead < 0x80) {
                continue;
            }
            int following = Integer.numberOfLeadingZeros(~lead << 24) - 1;
            if (lead < 0xC2 || lead > 0xF4 || following > end - at) {
                return false;
            }
            int codePoint = lead & (0x3F >> following);
            for (int i = 0; i < following; i++) {
                int next = array[at++];
                if ((next & 0xC0) != 0x80) {
                    return false;
                }
                codePoint = codePoint << 6 | (next & 0x3F);
            }
            boolean overlong = (following == 2 && codePoint < 0x800) || (following == 3 && codePoint < 0x10000);
            if (overlong || codePoint > Character.MAX_CODE_POINT || (codePoint >= 0xD800 && codePoint <= 0xDFFF)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public int compareTo(Bytes other) {
        return Arrays.compareUnsigned(
                array, offset, offset + length, other.array, other.offset, other.offset + other.length);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Bytes that && length == that.length && compareTo(that) == 0;
    }

    @Override
    public int hashCode() {
        int hash = 1;
        for (int i = offset; i < offset + length; i++) {
            hash = 31 * hash + array[i];
        }
        return hash;
    }

    /** The bytes in upper-case hexadecimal. */
    @Override
    public String toString() {
        return HexFormat.of().withUpperCase().formatHex(array, offset, offset + length);
    }
}

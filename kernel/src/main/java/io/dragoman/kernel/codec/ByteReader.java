package io.dragoman.kernel.codec;

import io.dragoman.api.message.Bytes;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link ByteWriter} wrote. It takes over the array, and trusts it: checksums are checked first. */
public final class ByteReader {
    private final byte[] array;
    private final int end;
    private int offset;

    public ByteReader(byte[] array) {
        this(array, 0, array.length);
    }

    public ByteReader(byte[] array, int start, int end) {
        this.array = array;
        this.offset = start;
        this.end = end;
    }

    public boolean hasMore() {
        return offset < end;
    }

    public int remaining() {
        return end - offset;
    }

    /** Passes this many bytes, and returns a reader for them. */
    public ByteReader split(int bytes) {
        offset += bytes;
        return new ByteReader(array, offset - bytes, offset);
    }

    public int getByte() {
        return array[offset++] & 0xFF;
    }

    public boolean getBoolean() {
        return getByte() != 0;
    }

    public int getFixedInt() {
        return getByte() << 24 | getByte() << 16 | getByte() << 8 | getByte();
    }

    public long getFixedLong() {
        return (long) getFixedInt() << Integer.SIZE | Integer.toUnsignedLong(getFixedInt());
    }

    public long getNumber() {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            int next = array[offset++];
            value |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }

    /** A number that was written from an int. */
    public int getInt() {
        return Math.toIntExact(getNumber());
    }

    public long getSigned() {
        long folded = getNumber();
        return (folded >>> 1) ^ -(folded & 1);
    }

    public String getText() {
        return getBytes().text();
    }

    public @Nullable String getOptionalText() {
        return getBoolean() ? getText() : null;
    }

    /** The result shares this reader's array. */
    public Bytes getBytes() {
        return getRaw(getInt());
    }

    /** Like {@link #getBytes}, for all that is left. */
    public Bytes getRest() {
        return getRaw(remaining());
    }

    private Bytes getRaw(int length) {
        Bytes bytes = Bytes.wrap(array, offset, length);
        offset += length;
        return bytes;
    }
}

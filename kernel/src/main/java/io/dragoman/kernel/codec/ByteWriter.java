package io.dragoman.kernel.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dragoman.api.message.Bytes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A growing array of bytes. Fixed-size numbers are big-endian; others take seven bits a byte, lowest first. */
public final class ByteWriter {
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final int MAX_NUMBER_BYTES = 10;
    private static final int DOUBLING_LIMIT_BYTES = 4 << 20;

    private byte[] array;
    private int size;

    public ByteWriter() {
        this(64);
    }

    public ByteWriter(int capacity) {
        array = new byte[capacity];
    }

    public ByteWriter putByte(int value) {
        reserve(1);
        array[size++] = (byte) value;
        return this;
    }

    public ByteWriter putBoolean(boolean value) {
        return putByte(value ? 1 : 0);
    }

    public ByteWriter putFixedInt(int value) {
        reserve(Integer.BYTES);
        setFixedInt(size, value);
        size += Integer.BYTES;
        return this;
    }

    public ByteWriter putFixedLong(long value) {
        return putFixedInt((int) (value >>> Integer.SIZE)).putFixedInt((int) value);
    }

    /** Reads what {@link #putFixedInt} wrote at this offset. */
    public int fixedIntAt(int offset) {
        return (int) INT.get(array, offset);
    }

    /** Overwrites what {@link #putFixedInt} wrote at this offset. */
    public void setFixedInt(int offset, int value) {
        INT.set(array, offset, value);
    }

    /** Short for a small number that is not negative. */
    public ByteWriter putNumber(long value) {
        reserve(MAX_NUMBER_BYTES);
        long rest = value;
        while ((rest & ~0x7FL) != 0) {
            array[size++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        array[size++] = (byte) rest;
        return this;
    }

    /** Short for a number near zero on either side. */
    public ByteWriter putSigned(long value) {
        return putNumber((value << 1) ^ (value >> 63));
    }

    public ByteWriter putText(String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        return putNumber(utf8.length).putRaw(utf8, 0, utf8.length);
    }

    public ByteWriter putOptionalText(@Nullable String text) {
        return text == null ? putBoolean(false) : putBoolean(true).putText(text);
    }

    public ByteWriter putBytes(Bytes bytes) {
        return putNumber(bytes.length()).putRaw(bytes.array(), bytes.offset(), bytes.length());
    }

    /** Writes bytes without their length. */
    public ByteWriter putRaw(byte[] source, int offset, int length) {
        reserve(length);
        System.arraycopy(source, offset, array, size, length);
        size += length;
        return this;
    }

    /** Leaves room, which holds anything until it is written over. */
    public ByteWriter skip(int bytes) {
        reserve(bytes);
        size += bytes;
        return this;
    }

    /** Forgets all but this many bytes. */
    public ByteWriter cutTo(int newSize) {
        size = newSize;
        return this;
    }

    public int size() {
        return size;
    }

    /** The array written into, borrowed until the next write. */
    public byte[] array() {
        return array;
    }

    public byte[] toArray() {
        return Arrays.copyOf(array, size);
    }

    public void clear() {
        size = 0;
    }

    private void reserve(int bytes) {
        if (bytes > array.length - size) {
            int needed = Math.addExact(size, bytes);
            array = Arrays.copyOf(array, Math.addExact(needed, needed < DOUBLING_LIMIT_BYTES ? needed : needed / 8));
        }
    }
}

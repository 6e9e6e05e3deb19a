package io.dragoman.amqp;

import io.dragoman.api.message.Bytes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.apache.qpid.proton.codec.EncodingCodes;

/**
 * The layout of an encoded value. The high four bits of its type code tell either its width or the width of the size
 * that it starts with. Nothing here checks a claim: that is the job of {@link EncodingCheck}.
 */
final class Encoding {
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private Encoding() {}

    static int intAt(byte[] bytes, int at) {
        return (int) INTS.get(bytes, at);
    }

    static long longAt(byte[] bytes, int at) {
        return (long) LONGS.get(bytes, at);
    }

    static void putInt(byte[] bytes, int at, int value) {
        INTS.set(bytes, at, value);
    }

    static void putLong(byte[] bytes, int at, long value) {
        LONGS.set(bytes, at, value);
    }

    /** The width of a type's size, and of its count if it has one: 1 or 4, or 0 for a type of fixed width. */
    static int sizeWidth(byte code) {
        if ((code & 0xFF) < 0xA0) {
            return 0;
        }
        return (code & 0x10) == 0 ? 1 : 4;
    }

    /** An unsigned size or count of this width. */
    static long sizeAt(byte[] bytes, int at, int width) {
        return width == 1 ? bytes[at] & 0xFF : Integer.toUnsignedLong(intAt(bytes, at));
    }

    /** How many bytes follow the type code, which ends at the given index. */
    static long length(byte[] bytes, byte code, int at) {
        int width = sizeWidth(code);
        return width == 0 ? (1 << ((code & 0xFF) >> 4)) >> 5 : width + sizeAt(bytes, at, width);
    }

    /** The index just past the value that starts here, descriptors and all. */
    static int endOf(byte[] bytes, int start) {
        int at = pastDescriptors(bytes, start);
        return at + 1 + (int) length(bytes, bytes[at], at + 1);
    }

    /** The index of the type code of the value that starts here. */
    static int pastDescriptors(byte[] bytes, int start) {
        int at = start;
        while (bytes[at] == EncodingCodes.DESCRIBED_TYPE_INDICATOR) {
            at = endOf(bytes, at + 1);
        }
        return at;
    }

    /** The bytes of a binary, string or symbol whose type code ends at the given index. */
    static Bytes content(byte[] bytes, byte code, int at) {
        int width = sizeWidth(code);
        return Bytes.wrap(bytes, at + width, (int) sizeAt(bytes, at, width));
    }
}

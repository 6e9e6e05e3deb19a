package io.dragoman.server.network;

import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;

/** Checks that bytes are well-formed UTF-8 while they arrive in parts, which may be cut within a character. */
final class Utf8Check {
    private static final long HIGH_BITS = 0x8080_8080_8080_8080L;
    private static final int LEAST_CONTINUATION = 0x80;
    private static final int MOST_CONTINUATION = 0xBF;

    private int missingBytes;
    private int least = LEAST_CONTINUATION;
    private int most = MOST_CONTINUATION;

    /** Whether these readable bytes, which it borrows, are a whole text. */
    static boolean isText(ByteBuf bytes) {
        Utf8Check check = new Utf8Check();
        return check.accepts(bytes) && check.complete();
    }

    boolean accepts(ByteBuf bytes) {
        ByteBuffer view = bytes.nioBuffer();
        return accepts(view, view.position(), view.limit());
    }

    /** Whether the text can go on with these bytes. After a false, the check is spent. */
    boolean accepts(ByteBuffer bytes, int from, int to) {
        int index = from;
        while (index < to) {
            if (missingBytes == 0 && to - index >= Long.BYTES && (bytes.getLong(index) & HIGH_BITS) == 0) {
                index += Long.BYTES;
            } else if (!accepts(Byte.toUnsignedInt(bytes.get(index++)))) {
                return false;
            }
        }
        return true;
    }

    /** Whether the text can end here. */
    boolean complete() {
        return missingBytes == 0;
    }

    private boolean accepts(int next) {
        if (missingBytes > 0) {
            boolean fits = next >= least && next <= most;
            missingBytes--;
            least = LEAST_CONTINUATION;
            most = MOST_CONTINUATION;
            return fits;
        }
        if (next < 0x80) {
            return true;
        }
        // A narrower second byte rules out overlong forms, surrogates and what lies beyond U+10FFFF.
        switch (next) {
            case 0xE0 -> least = 0xA0;
            case 0xED -> most = 0x9F;
            case 0xF0 -> least = 0x90;
            case 0xF4 -> most = 0x8F;
            default -> {}
        }
        missingBytes = next < 0xE0 ? 1 : next < 0xF0 ? 2 : 3;
        return next >= 0xC2 && next <= 0xF4;
    }
}

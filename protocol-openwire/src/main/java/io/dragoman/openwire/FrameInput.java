package io.dragoman.openwire;

import io.dragoman.api.protocol.ProtocolViolation;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufInputStream;

/** One frame as the library's marshallers read it. It borrows the frame, ends with it, and counts how deep they are. */
final class FrameInput extends ByteBufInputStream {
    /** A message id holds a producer id, and nothing goes deeper. */
    private static final int MAX_DEPTH = 2;

    private int depth;

    FrameInput(ByteBuf frame) {
        super(frame);
    }

    /** A structure starts. Returns the position to give to {@link #leave}. */
    int enter() {
        if (++depth > MAX_DEPTH) {
            throw new ProtocolViolation("its structures nest more than " + MAX_DEPTH + " deep");
        }
        return readBytes();
    }

    /** A structure ends. Returns its size in bytes. */
    int leave(int start) {
        depth--;
        return readBytes() - start;
    }
}

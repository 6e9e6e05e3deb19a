package io.dragoman.openwire;

import io.dragoman.api.protocol.Connection;
import io.dragoman.api.protocol.InputDecoder;
import io.dragoman.api.protocol.ProtocolViolation;
import io.netty.buffer.ByteBuf;

/** Cuts a connection's input into frames, on the connection's thread. A frame is read in place, and none of it is kept. */
final class FrameDecoder extends InputDecoder {
    private final Conversation conversation;

    FrameDecoder(Connection host, Conversation conversation) {
        super(host);
        this.conversation = conversation;
    }

    @Override
    protected void decode(ByteBuf in) {
        try {
            if (hasFrame(in)) {
                conversation.onFrame(in.readSlice(in.readInt()));
            }
        } catch (ProtocolViolation violation) {
            conversation.abort(String.valueOf(violation.getMessage()));
        }
    }

    @Override
    protected void decodeLast(ByteBuf in) {
        if (in.isReadable()) {
            conversation.abort("the stream ended " + in.readableBytes() + " bytes into a frame");
        }
    }

    private boolean hasFrame(ByteBuf in) {
        if (in.readableBytes() < Integer.BYTES) {
            return false;
        }
        int size = in.getInt(in.readerIndex());
        int limit = conversation.maxFrameBytes();
        if (size < 1 || size > limit) {
            throw new ProtocolViolation(
                    "a frame has from 1 to " + limit + " bytes, not " + Integer.toUnsignedLong(size));
        }
        return in.readableBytes() - Integer.BYTES >= size;
    }
}

package io.dragoman.amqp;

import io.dragoman.api.protocol.InputDecoder;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a connection's input into protocol headers and frames, on the connection's thread. Each frame's body is copied
 * into an array of its own, which a message that fits in the frame then keeps.
 */
final class FrameDecoder extends InputDecoder {
    private final AmqpConnection connection;

    FrameDecoder(AmqpConnection connection) {
        super(connection.host());
        this.connection = connection;
    }

    @Override
    protected void decode(ByteBuf in) {
        try {
            switch (connection.phase()) {
                case FIRST_HEADER, SECOND_HEADER -> readHeader(in);
                case SASL, OPENING, OPEN -> readFrame(in);
                case WAITING -> {}
                case CLOSING, CLOSED -> in.skipBytes(in.readableBytes());
            }
        } catch (Fault fault) {
            connection.abort(fault);
        }
    }

    @Override
    protected void decodeLast(ByteBuf in) {
        connection.unfinished().discardAll();
        if (in.isReadable() && !connection.isClosing()) {
            connection.abort(Fault.framing("the stream ended " + in.readableBytes() + " bytes into a frame"));
        }
    }

    @Override
    protected long heldElsewhereBytes() {
        return connection.unfinishedBytes();
    }

    private void readHeader(ByteBuf in) {
        if (in.readableBytes() < Long.BYTES) {
            return;
        }
        connection.onHeader(in.readLong());
    }

    private void readFrame(ByteBuf in) {
        if (in.readableBytes() < FrameWriter.HEADER_BYTES) {
            return;
        }
        int channel = in.getUnsignedShort(in.readerIndex() + FrameWriter.HEADER_BYTES - Short.BYTES);
        byte[] body = bodyOfNext(in, connection.phase());
        if (body != null) {
            connection.onFrame(channel, body);
        }
    }

    /** Takes a frame whose header has arrived. If the rest has not, it takes nothing and returns null. */
    static byte @Nullable [] bodyOfNext(ByteBuf in, Phase phase) {
        long header = in.getLong(in.readerIndex());
        long size = header >>> 32;
        int bodyOffset = 4 * (int) ((header >>> 24) & 0xFF);
        check(size, bodyOffset, (int) ((header >>> 16) & 0xFF), phase);
        if (in.readableBytes() < size) {
            return null;
        }
        byte[] body = new byte[(int) size - bodyOffset];
        in.skipBytes(bodyOffset).readBytes(body);
        return body;
    }

    private static void check(long size, int bodyOffset, int type, Phase phase) {
        int limit = phase == Phase.OPEN ? Limits.MAX_FRAME_BYTES : Limits.MAX_HANDSHAKE_FRAME_BYTES;
        if (size > limit) {
            throw Fault.framing("a frame of " + size + " bytes is over the limit of " + limit);
        }
        if (bodyOffset < FrameWriter.HEADER_BYTES || bodyOffset > size) {
            throw Fault.framing("a frame of " + size + " bytes cannot have its body at byte " + bodyOffset);
        }
        if (type != (phase == Phase.SASL ? FrameWriter.SASL_FRAME : FrameWriter.AMQP_FRAME)) {
            throw Fault.framing("a frame of type " + type + " is out of place");
        }
    }
}

package io.dragoman.server.network;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import org.jspecify.annotations.Nullable;

/**
 * Hands each frame on as a buffer of its own, which a peer's channel sends as one datagram.
 *
 * <p>Threading: confined to the connection's event loop. Buffers: it owns the open frame, which ends with the batch.
 */
final class DatagramFraming implements Framing {
    private final ByteBufAllocator allocator;
    private final Gatherer output;
    private @Nullable ByteBuf open;

    DatagramFraming(ByteBufAllocator allocator, Gatherer output) {
        this.allocator = allocator;
        this.output = output;
    }

    @Override
    public ByteBuf reserve(int bytes) {
        open = open == null ? allocator.directBuffer(bytes) : open.ensureWritable(bytes);
        return open;
    }

    @Override
    public void append(ByteBuf bytes) {
        try {
            reserve(bytes.readableBytes()).writeBytes(bytes);
        } finally {
            bytes.release();
        }
    }

    @Override
    public void endFrame(boolean text) {
        ByteBuf frame = open;
        open = null;
        if (frame != null) {
            output.appendUncopied(frame);
        }
    }

    @Override
    public boolean endBatch() {
        endFrame(false);
        return true;
    }

    @Override
    public void close() {
        endFrame(false);
    }
}

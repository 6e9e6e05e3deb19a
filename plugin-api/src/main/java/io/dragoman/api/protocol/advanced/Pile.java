package io.dragoman.api.protocol.advanced;

import io.dragoman.api.protocol.Connection;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.CompositeByteBuf;

/**
 * Collects a large message outside the heap. It grows by pieces, so it never copies what it has and takes little more
 * than has really arrived. Use it on one thread, and release it once.
 */
public final class Pile {
    private static final int SMALLEST_PIECE_BYTES = 1 << 10;
    private static final int LARGEST_PIECE_BYTES = 128 << 10;

    private final CompositeByteBuf pieces;

    /** An empty one, for this connection's traffic. */
    public Pile(Connection connection) {
        pieces = connection.pipeline().channel().alloc().compositeDirectBuffer(Integer.MAX_VALUE);
    }

    /** Lends the bytes, with room to write this many more. */
    public ByteBuf withRoomFor(int bytes) {
        while (pieces.writableBytes() < bytes) {
            int wanted = Math.max(Math.max(bytes - pieces.writableBytes(), pieces.capacity()), SMALLEST_PIECE_BYTES);
            pieces.capacity(pieces.capacity() + Math.min(wanted, LARGEST_PIECE_BYTES));
        }
        return pieces;
    }

    /** Lends the bytes. */
    public ByteBuf bytes() {
        return pieces;
    }

    /** The memory that it takes, in bytes. */
    public int footprint() {
        return pieces.capacity();
    }

    /** Frees all of it. */
    public void release() {
        pieces.release();
    }

    /** Frees the pieces that have been read to their end. */
    public void releaseWhatIsRead() {
        pieces.discardReadComponents();
    }
}

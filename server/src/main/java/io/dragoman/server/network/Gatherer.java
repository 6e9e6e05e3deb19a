package io.dragoman.server.network;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gathers many small writes into few buffers. Bytes go into the open piece. A piece that is full is handed on as it is,
 * never copied into a larger one.
 *
 * <p>Threading: confined to one event loop. Buffers: it owns the open piece, and the receiver those handed on.
 */
final class Gatherer {
    /** Above this, a buffer of its own costs less than a copy. */
    static final int WORTH_COPYING_BYTES = 16 << 10;

    private static final int SMALLEST_PIECE_BYTES = 256;
    private static final int LARGEST_PIECE_BYTES = 128 << 10;

    private final ByteBufAllocator allocator;
    private final Consumer<ByteBuf> receiver;
    private @Nullable ByteBuf open;
    private int nextPieceBytes = SMALLEST_PIECE_BYTES;

    /** The receiver never gets an empty piece. */
    Gatherer(ByteBufAllocator allocator, Consumer<ByteBuf> receiver) {
        this.allocator = allocator;
        this.receiver = receiver;
    }

    /** Lends the open piece, with room for this many bytes. */
    ByteBuf reserve(int bytes) {
        ByteBuf piece = open;
        if (piece != null && piece.writableBytes() >= bytes && piece.writerIndex() < LARGEST_PIECE_BYTES) {
            return piece;
        }
        handOnOpenPiece();
        piece = allocator.directBuffer(Math.max(bytes, nextPieceBytes));
        nextPieceBytes = Math.min(4 * nextPieceBytes, LARGEST_PIECE_BYTES);
        open = piece;
        return piece;
    }

    /** Adds these bytes after all earlier ones, and takes over the caller's reference. */
    void append(ByteBuf bytes) {
        if (bytes.readableBytes() > WORTH_COPYING_BYTES) {
            appendUncopied(bytes);
            return;
        }
        try {
            reserve(bytes.readableBytes()).writeBytes(bytes);
        } finally {
            bytes.release();
        }
    }

    /** Like {@link #append}, but as a piece of their own however few they are. */
    void appendUncopied(ByteBuf bytes) {
        handOnOpenPiece();
        handOn(bytes);
    }

    /** Lends the open piece, if there is one. */
    @Nullable
    ByteBuf openPiece() {
        return open;
    }

    void handOnOpenPiece() {
        ByteBuf piece = open;
        open = null;
        if (piece != null) {
            handOn(piece);
        }
    }

    /** Sizes the next piece for about this many bytes. */
    void expect(long bytes) {
        nextPieceBytes = (int) Math.min(bytes + bytes / 4 + SMALLEST_PIECE_BYTES, LARGEST_PIECE_BYTES);
    }

    /** Drops the open piece. */
    void release() {
        if (open != null) {
            open.release();
            open = null;
        }
    }

    private void handOn(ByteBuf piece) {
        if (piece.isReadable()) {
            receiver.accept(piece);
        } else {
            piece.release();
        }
    }
}

package io.dragoman.server.network;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import org.jspecify.annotations.Nullable;

/**
 * Gathers what one connection writes, so that a whole batch costs one system call.
 *
 * <p>Bytes go into the open piece. A piece that is full is handed to the channel as it is, never copied into a larger
 * one. While the socket is congested the open piece stays open, so that many small answers do not take a buffer each.
 * With nothing to send, no buffer is held.
 *
 * <p>Threading: confined to the connection's event loop.
 */
final class Output {
    /** How much may wait for the socket, beside the largest single batch, before the client must catch up. */
    static final int MAX_UNREAD_BYTES = 4 << 20;

    private static final int SMALLEST_PIECE_BYTES = 256;
    private static final int LARGEST_PIECE_BYTES = 128 << 10;
    private static final int WORTH_COPYING_BYTES = 16 << 10;

    private final ChannelHandlerContext context;
    private final Runnable onSettled;

    private @Nullable ByteBuf open;
    private int nextPieceBytes = SMALLEST_PIECE_BYTES;
    private long handedOnBytes;
    private long completedBytes;
    private long bytesAtLastFlush;
    private long largestBatchBytes;
    private boolean congested;
    private boolean overfull;
    private boolean broken;

    /** {@code onSettled} runs, as a task of its own, when congestion ends or the socket refuses a write. */
    Output(ChannelHandlerContext context, Runnable onSettled) {
        this.context = context;
        this.onSettled = onSettled;
    }

    /** Lends the open piece, with room for this many bytes. */
    ByteBuf reserve(int bytes) {
        ByteBuf piece = open;
        if (piece != null && piece.writableBytes() >= bytes && piece.writerIndex() < LARGEST_PIECE_BYTES) {
            return piece;
        }
        handOnOpenPiece();
        piece = context.alloc().directBuffer(Math.max(bytes, nextPieceBytes));
        nextPieceBytes = Math.min(4 * nextPieceBytes, LARGEST_PIECE_BYTES);
        open = piece;
        return piece;
    }

    /** Adds these bytes after all earlier ones, and takes over the caller's reference. */
    void append(ByteBuf bytes) {
        if (bytes.readableBytes() > WORTH_COPYING_BYTES) {
            handOnOpenPiece();
            handOn(bytes);
            return;
        }
        try {
            reserve(bytes.readableBytes()).writeBytes(bytes);
        } finally {
            bytes.release();
        }
    }

    /** Ends a batch, and says whether anything was written in it. */
    boolean flush() {
        long writtenBytes = handedOnBytes + (open == null ? 0 : open.readableBytes());
        long batchBytes = writtenBytes - bytesAtLastFlush;
        if (batchBytes == 0 && (open == null || congested)) {
            return false;
        }
        bytesAtLastFlush = writtenBytes;
        nextPieceBytes = (int) Math.min(batchBytes + batchBytes / 4 + SMALLEST_PIECE_BYTES, LARGEST_PIECE_BYTES);
        // One delivery may be far larger than the limit, and a client that is merely busy reading it may send on.
        largestBatchBytes = Math.max(largestBatchBytes, batchBytes);
        if (congested) {
            context.flush();
            overfull |= writtenBytes - completedBytes > largestBatchBytes + MAX_UNREAD_BYTES;
        } else {
            send();
        }
        return batchBytes > 0;
    }

    /** Whether bytes wait for room in the socket. */
    boolean congested() {
        return congested;
    }

    /** Whether so much waits that the client is plainly not reading. It stays so until all has been sent. */
    boolean overfull() {
        return overfull;
    }

    /** Whether the socket has refused a write. All later ones are lost too. */
    boolean broken() {
        return broken;
    }

    /** Drops what has not been handed to the channel. */
    void release() {
        if (open != null) {
            open.release();
            open = null;
        }
    }

    private void send() {
        congested = false;
        handOnOpenPiece();
        context.flush();
        congested = completedBytes < handedOnBytes;
        if (!congested) {
            largestBatchBytes = 0;
            overfull = false;
        }
    }

    private void handOnOpenPiece() {
        ByteBuf piece = open;
        open = null;
        if (piece != null) {
            handOn(piece);
        }
    }

    private void handOn(ByteBuf piece) {
        int bytes = piece.readableBytes();
        if (bytes == 0) {
            piece.release();
            return;
        }
        handedOnBytes += bytes;
        context.write(piece).addListener(write -> completed(bytes, write.isSuccess()));
    }

    // Runs inside the channel's own flush, where another one would be put off: hence the task.
    private void completed(int bytes, boolean sent) {
        completedBytes += bytes;
        boolean justBroke = !sent && !broken;
        broken |= justBroke;
        if (justBroke || (congested && completedBytes == handedOnBytes)) {
            context.executor().execute(this::settle);
        }
    }

    private void settle() {
        send();
        if (!congested) {
            onSettled.run();
        }
    }
}

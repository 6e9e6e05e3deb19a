package io.dragoman.server.network;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;

/**
 * Gathers what one connection writes, so that a whole batch costs one system call.
 *
 * <p>While the socket is congested the open piece stays open, so that many small answers do not take a buffer each.
 * With nothing to send, no buffer is held.
 *
 * <p>Threading: confined to the connection's event loop.
 */
final class Output {
    /** How much may wait for the socket, beside the largest single batch, before the client must catch up. */
    static final int MAX_UNREAD_BYTES = 4 << 20;

    private final ChannelHandlerContext context;
    private final Runnable onSettled;
    private final Gatherer pieces;

    private long handedOnBytes;
    private long completedBytes;
    private long bytesAtLastFlush;
    private long largestBatchBytes;
    private long answerBytes;
    private boolean congested;
    private boolean overfull;
    private boolean broken;

    /** {@code onSettled} runs, as a task of its own, when congestion ends or the socket refuses a write. */
    Output(ChannelHandlerContext context, Runnable onSettled) {
        this.context = context;
        this.onSettled = onSettled;
        this.pieces = new Gatherer(context.alloc(), this::handOn);
    }

    /** Where to write. */
    Gatherer pieces() {
        return pieces;
    }

    /** Ends a batch, and says whether anything was written in it. */
    boolean flush(boolean ofTheKernel) {
        ByteBuf open = pieces.openPiece();
        long writtenBytes = handedOnBytes + (open == null ? 0 : open.readableBytes());
        long batchBytes = writtenBytes - bytesAtLastFlush;
        if (batchBytes == 0 && (open == null || congested)) {
            return false;
        }
        bytesAtLastFlush = writtenBytes;
        pieces.expect(batchBytes);
        // One delivery may be far larger than the limit, and a client that is merely busy reading it may send on.
        largestBatchBytes = Math.max(largestBatchBytes, batchBytes);
        if (congested) {
            context.flush();
            overfull |= writtenBytes - completedBytes > largestBatchBytes + MAX_UNREAD_BYTES;
        } else {
            send();
        }
        if (congested && !ofTheKernel) {
            answerBytes = unsentAnswerBytes() + batchBytes;
        }
        return batchBytes > 0;
    }

    /** Hands all that was written to the channel, congested or not, so that no handler added later sees it. */
    void sendNow() {
        pieces.handOnOpenPiece();
        flush(false);
    }

    /** At most how much of what waits for the socket did not come from the kernel. */
    long unsentAnswerBytes() {
        return answerBytes == 0 ? 0 : Math.max(0, Math.min(answerBytes, bytesAtLastFlush - completedBytes));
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

    private void send() {
        congested = false;
        pieces.handOnOpenPiece();
        context.flush();
        congested = completedBytes < handedOnBytes;
        if (!congested) {
            largestBatchBytes = 0;
            answerBytes = 0;
            overfull = false;
        }
    }

    private void handOn(ByteBuf piece) {
        int bytes = piece.readableBytes();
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

package io.dragoman.server.network;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Wraps what a plugin writes in WebSocket frames. A frame's header needs its length and kind, so the plugin's bytes
 * wait here until its frame or the batch ends. Small frames are then copied into the output, where many share a buffer;
 * large ones are passed on as they are, behind a header of their own.
 *
 * <p>Threading: confined to the connection's event loop. Buffers: it holds none between batches.
 */
final class WebSocketWriter implements Framing {
    /** Where unmarked bytes are cut. Clients that are built on Netty refuse a longer frame by default. */
    private static final int MAX_UNMARKED_BYTES = 0xFFFF;

    private static final int MAX_HEADER_BYTES = 10;

    private final ByteBufAllocator allocator;
    private final Gatherer output;
    private final Gatherer unframed;
    private final List<ByteBuf> fullPieces = new ArrayList<>();
    private boolean framedInThisBatch;
    private @Nullable WebSocketCloseStatus closeStatus;

    WebSocketWriter(ByteBufAllocator allocator, Gatherer output) {
        this.allocator = allocator;
        this.output = output;
        this.unframed = new Gatherer(allocator, fullPieces::add);
    }

    @Override
    public ByteBuf reserve(int bytes) {
        return unframed.reserve(bytes);
    }

    @Override
    public void append(ByteBuf bytes) {
        unframed.append(bytes);
    }

    @Override
    public void endFrame(boolean text) {
        ByteBuf open = unframed.openPiece();
        if (open == null || !fullPieces.isEmpty() || open.readableBytes() > Gatherer.WORTH_COPYING_BYTES) {
            framePieces(text);
        } else if (open.isReadable()) {
            copyAsFrame(text && Utf8Check.isText(open) ? Opcode.TEXT : Opcode.BINARY, open);
            open.clear();
            framedInThisBatch = true;
        }
    }

    @Override
    public boolean endBatch() {
        unframed.handOnOpenPiece();
        long unmarkedBytes = bytesInFullPieces();
        for (ByteBuf piece : fullPieces) {
            while (piece.readableBytes() > Gatherer.WORTH_COPYING_BYTES) {
                int length = Math.min(piece.readableBytes(), MAX_UNMARKED_BYTES);
                writeHeaderAlone(Opcode.BINARY, length);
                output.appendUncopied(piece.readRetainedSlice(length));
            }
            if (piece.isReadable()) {
                copyAsFrame(Opcode.BINARY, piece);
            }
            piece.release();
        }
        fullPieces.clear();
        unframed.expect(unmarkedBytes);
        boolean wrote = framedInThisBatch || unmarkedBytes > 0;
        framedInThisBatch = false;
        return wrote;
    }

    @Override
    public void explain(WebSocketCloseStatus status) {
        if (closeStatus == null) {
            closeStatus = status;
        }
    }

    @Override
    public void close() {
        endBatch();
        var frame =
                new CloseWebSocketFrame(Objects.requireNonNullElse(closeStatus, WebSocketCloseStatus.NORMAL_CLOSURE));
        copyAsFrame(Opcode.CLOSE, frame.content());
        frame.release();
    }

    void ping() {
        copyAsFrame(Opcode.PING, Unpooled.EMPTY_BUFFER);
    }

    /** Answers the ping that had this payload, which it borrows. */
    void pong(ByteBuf payload) {
        copyAsFrame(Opcode.PONG, payload);
    }

    private void framePieces(boolean text) {
        unframed.handOnOpenPiece();
        if (!fullPieces.isEmpty()) {
            int opcode = text && fullPiecesAreText() ? Opcode.TEXT : Opcode.BINARY;
            long length = bytesInFullPieces();
            if (length > Gatherer.WORTH_COPYING_BYTES) {
                writeHeaderAlone(opcode, length);
                fullPieces.forEach(output::appendUncopied);
                unframed.expect(0); // Pieces that leave with their frame should not be much larger than it.
            } else {
                writeHeader(output.reserve(MAX_HEADER_BYTES + (int) length), opcode, length);
                fullPieces.forEach(output::append);
            }
            fullPieces.clear();
            framedInThisBatch = true;
        }
    }

    private boolean fullPiecesAreText() {
        Utf8Check check = new Utf8Check();
        for (ByteBuf piece : fullPieces) {
            if (!check.accepts(piece)) {
                return false;
            }
        }
        return check.complete();
    }

    private long bytesInFullPieces() {
        long bytes = 0;
        for (ByteBuf piece : fullPieces) {
            bytes += piece.readableBytes();
        }
        return bytes;
    }

    private void copyAsFrame(int opcode, ByteBuf payload) {
        int length = payload.readableBytes();
        writeHeader(output.reserve(MAX_HEADER_BYTES + length), opcode, length)
                .writeBytes(payload, payload.readerIndex(), length);
    }

    // Opening a piece of the output for it would send a large buffer on its way nearly empty.
    private void writeHeaderAlone(int opcode, long length) {
        output.appendUncopied(writeHeader(allocator.directBuffer(MAX_HEADER_BYTES), opcode, length));
    }

    private static ByteBuf writeHeader(ByteBuf out, int opcode, long length) {
        out.writeByte(Opcode.FINAL_BIT | opcode);
        if (length <= Opcode.MAX_SHORT_LENGTH) {
            return out.writeByte((int) length);
        }
        return length <= 0xFFFF
                ? out.writeByte(Opcode.TWO_BYTE_LENGTH).writeShort((int) length)
                : out.writeByte(Opcode.EIGHT_BYTE_LENGTH).writeLong(length);
    }
}

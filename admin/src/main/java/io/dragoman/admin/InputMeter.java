package io.dragoman.admin;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Bounds what the open requests hold together, for they are read before anyone has logged in. A connection whose large
 * request would pass the bound is closed; a small one always goes on. Confined to the connection's event loop.
 */
final class InputMeter extends ChannelInboundHandlerAdapter {
    static final int MAX_TOTAL_BYTES = 8 << 20;

    private static final int SMALL_BYTES = 16 << 10;
    // What a request sends past its own limits is dropped as it comes.
    private static final int MOST_HELD_BYTES = 2 << 20;

    private final AtomicLong totalBytes;
    private long ownBytes;

    InputMeter(AtomicLong totalBytes) {
        this.totalBytes = totalBytes;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing is left to do if closing fails.
    public void channelRead(ChannelHandlerContext context, Object input) {
        ByteBuf bytes = (ByteBuf) input;
        long added = Math.min(bytes.readableBytes(), MOST_HELD_BYTES - ownBytes);
        ownBytes += added;
        if (totalBytes.addAndGet(added) > MAX_TOTAL_BYTES && ownBytes > SMALL_BYTES) {
            bytes.release();
            context.close();
        } else {
            context.fireChannelRead(bytes);
        }
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        totalBytes.addAndGet(-ownBytes);
    }
}

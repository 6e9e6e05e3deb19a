package io.dragoman.cluster.net;

import io.dragoman.kernel.codec.ByteWriter;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One connection between two nodes, which carries frames in order. Any thread may send; the listener is called on the
 * link's own. What is sent before both have accepted each other waits.
 *
 * <p>A frame is its size in four bytes, and its content. An empty one says that its sender is alive.
 */
public final class Link {
    private final Listener listener;
    private final LongAdder sentBytes;

    // Guarded by this.
    private final List<ByteBuf> early = new ArrayList<>();
    private @Nullable Channel channel;
    private boolean closed;

    /** Hears what arrives. An exception closes the link. */
    public interface Listener {
        /** It takes over the array. */
        void received(byte[] frame);

        /** Called once, and last. */
        void closed(String cause);
    }

    Link(Function<Link, Listener> listeners, LongAdder sentBytes) {
        this.sentBytes = sentBytes;
        listener = listeners.apply(this);
    }

    /** Takes over the bytes. They are dropped if the link has closed. */
    public synchronized void send(ByteWriter frame) {
        if (closed) {
            return;
        }
        sentBytes.add(Integer.BYTES + (long) frame.size());
        if (channel == null) {
            early.add(framed(frame));
        } else {
            // Always by a task, or a frame from the link's own thread could overtake one from another.
            write(channel, framed(frame));
        }
    }

    static ByteBuf framed(ByteWriter frame) {
        return Unpooled.wrappedBuffer(
                Unpooled.copyInt(frame.size()), Unpooled.wrappedBuffer(frame.array(), 0, frame.size()));
    }

    /** The listener hears of it, unless it has already. */
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing is left to do if closing fails.
    public void close(String cause) {
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
            early.forEach(ByteBuf::release);
            early.clear();
            if (channel != null) {
                channel.close();
            }
        }
        listener.closed(cause);
    }

    /** Says whether the link is still wanted. */
    synchronized boolean open(Channel greeted) {
        channel = greeted;
        early.forEach(frame -> write(greeted, frame));
        early.clear();
        return !closed;
    }

    void received(byte[] frame) {
        synchronized (this) {
            if (closed) {
                return;
            }
        }
        listener.received(frame);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failed write reaches the pipeline, which closes the link.
    private static void write(Channel channel, ByteBuf frame) {
        try {
            channel.eventLoop().execute(() -> channel.writeAndFlush(frame, channel.voidPromise()));
        } catch (RejectedExecutionException stopped) {
            frame.release();
        }
    }
}

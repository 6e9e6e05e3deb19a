package io.dragoman.server.datagram;

import io.netty.buffer.ByteBuf;
import io.netty.channel.AbstractChannel;
import io.netty.channel.Channel;
import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelMetadata;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.ChannelPromise;
import io.netty.channel.DefaultChannelConfig;
import io.netty.channel.EventLoop;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * One peer's part of a {@link DatagramPort}, as a channel of its own: each buffer that is read or written is a datagram.
 * While it is not read, a few datagrams wait as they would in a socket, and further ones are dropped.
 *
 * <p>Threading: confined to the port's event loop. Buffers: it owns those that wait.
 */
final class PeerChannel extends AbstractChannel {
    static final int MAX_WAITING_DATAGRAMS = 16;
    static final int MAX_WAITING_BYTES = 8 << 10;

    private static final ChannelMetadata METADATA = new ChannelMetadata(false);

    private final Runnable onClose;
    private final InetSocketAddress peer;
    private final ChannelConfig config = new DefaultChannelConfig(this);
    private final Queue<ByteBuf> waiting = new ArrayDeque<>(1);
    private int waitingBytes;
    private boolean passing;
    private volatile boolean open = true;

    PeerChannel(Channel socket, InetSocketAddress peer, Runnable onClose) {
        super(socket);
        this.onClose = onClose;
        this.peer = peer;
    }

    /** Borrows the datagram, whose own buffer is far larger than its bytes. */
    void receive(ByteBuf datagram) {
        int bytes = datagram.readableBytes();
        boolean isNext = waiting.isEmpty() && config.isAutoRead();
        if (open && (isNext || (waiting.size() < MAX_WAITING_DATAGRAMS && waitingBytes + bytes <= MAX_WAITING_BYTES))) {
            waiting.add(alloc().heapBuffer(bytes).writeBytes(datagram));
            waitingBytes += bytes;
        }
        passWaiting();
    }

    @Override
    public ChannelConfig config() {
        return config;
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    @Override
    public boolean isActive() {
        return open;
    }

    @Override
    public ChannelMetadata metadata() {
        return METADATA;
    }

    @Override
    protected AbstractUnsafe newUnsafe() {
        return new AbstractUnsafe() {
            @Override
            public void connect(SocketAddress remote, SocketAddress local, ChannelPromise promise) {
                promise.setFailure(new UnsupportedOperationException("it has its peer"));
            }
        };
    }

    @Override
    protected boolean isCompatible(EventLoop loop) {
        return loop.equals(parent().eventLoop());
    }

    @Override
    protected SocketAddress localAddress0() {
        return parent().localAddress();
    }

    @Override
    protected SocketAddress remoteAddress0() {
        return peer;
    }

    @Override
    protected void doBind(SocketAddress local) {
        throw new UnsupportedOperationException("it has its port");
    }

    @Override
    protected void doDisconnect() {
        doClose();
    }

    @Override
    protected void doClose() {
        open = false;
        onClose.run();
        waiting.forEach(ByteBuf::release);
        waiting.clear();
    }

    // As a task, because a plugin's code may be what has let the reading go on.
    @Override
    protected void doBeginRead() {
        if (!passing && !waiting.isEmpty()) {
            eventLoop().execute(this::passWaiting);
        }
    }

    @Override
    protected void doWrite(ChannelOutboundBuffer output) {
        while (output.current() instanceof ByteBuf datagram) {
            DatagramPort.send(parent(), datagram.retain(), peer);
            output.remove();
        }
    }

    private void passWaiting() {
        passing = true;
        while (config.isAutoRead() && !waiting.isEmpty()) {
            ByteBuf datagram = waiting.remove();
            waitingBytes -= datagram.readableBytes();
            pipeline().fireChannelRead(datagram).fireChannelReadComplete();
        }
        passing = false;
    }
}

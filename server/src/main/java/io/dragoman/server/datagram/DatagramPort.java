package io.dragoman.server.datagram;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.protocol.DatagramProtocol;
import io.dragoman.server.plugin.PluginContext;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollDatagramChannel;
import io.netty.channel.socket.DatagramChannel;
import io.netty.channel.socket.DatagramPacket;
import io.netty.channel.socket.nio.NioDatagramChannel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A UDP socket, which hands each datagram to its sender's {@link PeerChannel}. A sender that has none may be forged, so it
 * costs no memory, no line in the log and at most one small reply, until the plugin admits it.
 *
 * <p>Threading: confined to one event loop, which carries all of its peers too.
 */
public final class DatagramPort extends SimpleChannelInboundHandler<DatagramPacket> {
    private static final Logger LOG = LoggerFactory.getLogger(DatagramPort.class);

    /** A smaller buffer would cut a datagram short without a word. */
    private static final int LARGEST_DATAGRAM_BYTES = 65_535;

    private static final int READS_PER_TURN = 64;

    /** For a fleet that sends all at once. The system may allow less (net.core.rmem_max on Linux). */
    private static final int SOCKET_BUFFER_BYTES = 4 << 20;

    private static final WriteBufferWaterMark UNSENT_BYTES = new WriteBufferWaterMark(512 << 10, 1 << 20);

    private final Supplier<@Nullable DatagramProtocol> installed;
    private final BiConsumer<Channel, DatagramProtocol> serve;
    private final boolean verifies;
    private final Challenges challenges;
    private final EventLoop loop;
    private final Map<InetSocketAddress, PeerChannel> peers = new HashMap<>();

    /**
     * Makes one that is not bound yet.
     *
     * @param verifies whether a sender must show that it can receive at its address
     * @param installed the protocol of the moment; null while its plugin is away
     * @param serve makes a connection of a new peer's channel
     */
    public DatagramPort(
            EventLoop loop,
            boolean verifies,
            Supplier<@Nullable DatagramProtocol> installed,
            BiConsumer<Channel, DatagramProtocol> serve) {
        this.loop = loop;
        this.verifies = verifies;
        this.installed = installed;
        this.serve = serve;
        this.challenges = new Challenges(loop.ticker());
    }

    /** Opens the socket. Closing the future's channel closes it, but not the channels of its peers. */
    public ChannelFuture bind(InetSocketAddress address) {
        ChannelFactory<DatagramChannel> sockets =
                Epoll.isAvailable() ? EpollDatagramChannel::new : NioDatagramChannel::new;
        return new Bootstrap()
                .group(loop)
                .channelFactory(sockets)
                .option(ChannelOption.SO_RCVBUF, SOCKET_BUFFER_BYTES)
                .option(
                        ChannelOption.RECVBUF_ALLOCATOR,
                        new FixedRecvByteBufAllocator(LARGEST_DATAGRAM_BYTES).maxMessagesPerRead(READS_PER_TURN))
                .option(ChannelOption.WRITE_BUFFER_WATER_MARK, UNSENT_BYTES)
                // That one peer cannot be sent to must not close the port.
                .option(ChannelOption.AUTO_CLOSE, false)
                .handler(this)
                .bind(address);
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, DatagramPacket packet) {
        InetSocketAddress sender = packet.sender();
        if (sender.getPort() == 0 || !packet.content().isReadable()) {
            return;
        }
        PeerChannel peer = peers.get(sender);
        peer = peer == null ? screen(context.channel(), packet) : peer;
        if (peer != null) {
            peer.receive(packet.content());
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable problem) {
        if (problem instanceof IOException) {
            LOG.debug("Lost a datagram on {}: {}", context.channel().localAddress(), problem.getMessage());
        } else {
            LOG.error(
                    "Dropped a datagram on {} after a fault", context.channel().localAddress(), problem);
        }
    }

    /** Takes over the buffer. While the socket is far behind it drops the datagram, as the network might. */
    @SuppressWarnings("FutureReturnValueIgnored") // A failure comes to exceptionCaught.
    static void send(Channel socket, ByteBuf datagram, InetSocketAddress receiver) {
        if (socket.isWritable()) {
            socket.writeAndFlush(new DatagramPacket(datagram, receiver), socket.voidPromise());
        } else {
            datagram.release();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // On its own loop, a channel without a socket registers at once.
    private @Nullable PeerChannel screen(Channel socket, DatagramPacket packet) {
        DatagramProtocol protocol = installed.get();
        if (protocol == null) {
            return null;
        }
        InetSocketAddress sender = packet.sender();
        Sighting sighting = new Sighting(sender, packet.content().readableBytes(), challenges, verifies);
        PluginContext.call(protocol, () -> {
            protocol.screen(packet.content().slice(), sighting);
            return sighting;
        });
        Bytes answer = sighting.answer();
        if (answer != null) {
            send(socket, Unpooled.wrappedBuffer(answer.array(), answer.offset(), answer.length()), sender);
        }
        if (!sighting.admitted()) {
            return null;
        }
        PeerChannel peer = new PeerChannel(socket, sender, () -> peers.remove(sender));
        peers.put(sender, peer);
        loop.register(peer);
        serve.accept(peer, protocol);
        return peer;
    }
}

package io.dragoman.cluster.net;

import static java.util.Objects.requireNonNull;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.timeout.IdleStateHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A node's cluster port and its links to the others. They have threads of their own, so a busy broker is not taken for a
 * dead one. Any thread may use it.
 */
public final class Network implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Network.class);
    private static final int CONNECT_MILLIS = 2000;
    private static final int HEARTBEAT_MILLIS = 500;
    private static final int SILENCE_MILLIS = 3000;
    private static final int MAX_COMPLAINTS = 1000;

    private final Peers peers;
    private final Executor blocking;
    private final EventLoopGroup threads = new MultiThreadIoEventLoopGroup(
            Math.max(1, Runtime.getRuntime().availableProcessors() / 4),
            new DefaultThreadFactory("dragoman-links"),
            NioIoHandler.newFactory());
    private final Map<Purpose, Function<Link, Link.Listener>> services = new ConcurrentHashMap<>();
    private final Map<String, String> complaints = new ConcurrentHashMap<>();
    private final LongAdder sentBytes = new LongAdder();
    private volatile @Nullable NodeTls tls;

    /** The executor looks up host names. */
    public Network(Peers peers, @Nullable NodeTls tls, Executor blocking) {
        this.peers = peers;
        this.tls = tls;
        this.blocking = blocking;
    }

    /** Says who listens to the links of this purpose that other nodes open. */
    public void serve(Purpose purpose, Function<Link, Link.Listener> listeners) {
        services.put(purpose, listeners);
    }

    public void listen(InetSocketAddress address) throws IOException {
        ChannelFuture bound = new ServerBootstrap()
                .group(threads)
                .channel(NioServerSocketChannel.class)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childHandler(pipeline(null))
                .bind(address)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw new IOException("cannot listen for other nodes at " + address.getHostString() + ":"
                    + address.getPort() + ": " + bound.cause().getMessage());
        }
    }

    /** Links that are open keep the certificates that they began with. */
    public void replaceTls(NodeTls next) {
        tls = next;
    }

    /** A link that can be used at once. If it cannot be made, its listener hears so on another thread. */
    public Link dial(String node, Purpose purpose, Link.Listener listener) {
        return dial(node, purpose, listener, disagreement -> {});
    }

    /** Completes with what the two disagree on, if anything. It fails if the node cannot be asked. */
    public CompletableFuture<Optional<String>> probe(String node) {
        CompletableFuture<Optional<String>> answer = new CompletableFuture<>();
        Link.Listener listener = new Link.Listener() {
            @Override
            public void received(byte[] frame) {}

            @Override
            public void closed(String cause) {
                answer.completeExceptionally(new IOException(cause));
            }
        };
        dial(node, Purpose.PROBE, listener, disagreement -> answer.complete(Optional.ofNullable(disagreement)));
        return answer;
    }

    /** Why this node and that one last refused each other; null if they have agreed since. */
    public @Nullable String complaintAbout(String node) {
        return complaints.get(node);
    }

    /** What has been sent to other nodes since the start, before TLS. */
    public long sentBytes() {
        return sentBytes.sum();
    }

    @Override
    public void close() {
        threads.shutdownGracefully(0, 2, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    Link accept(Purpose purpose) {
        return new Link(requireNonNull(services.get(purpose)), sentBytes);
    }

    /** Nodes try again and again, so each cause is logged once. */
    void complain(String node, String cause) {
        if (complaints.size() >= MAX_COMPLAINTS) {
            complaints.clear();
        }
        if (!cause.equals(complaints.put(node, cause))) {
            LOG.warn("No link with {}: {}", node, cause);
        }
    }

    void agreed(String node) {
        complaints.remove(node);
    }

    private Link dial(String node, Purpose purpose, Link.Listener listener, Consumer<@Nullable String> agreed) {
        Link link = new Link(unused -> listener, sentBytes);
        try {
            blocking.execute(() -> connect(new LinkHandler.Dial(node, purpose, link, agreed)));
        } catch (RejectedExecutionException stopped) {
            link.close("this node has stopped");
        }
        return link;
    }

    private void connect(LinkHandler.Dial dial) {
        InetSocketAddress written = peers.addressOf(dial.node());
        InetSocketAddress address =
                written == null ? null : new InetSocketAddress(written.getHostString(), written.getPort());
        if (address == null || address.isUnresolved() || threads.isShuttingDown()) {
            dial.link().close("its address is not known");
            return;
        }
        new Bootstrap()
                .group(threads)
                .channel(NioSocketChannel.class)
                .option(ChannelOption.TCP_NODELAY, true)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_MILLIS)
                .handler(pipeline(dial))
                .connect(address)
                .addListener(connected -> {
                    if (!connected.isSuccess()) {
                        dial.link().close(String.valueOf(connected.cause().getMessage()));
                    }
                });
    }

    private ChannelInitializer<Channel> pipeline(LinkHandler.@Nullable Dial dial) {
        return new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel channel) {
                channel.pipeline()
                        .addLast(new IdleStateHandler(SILENCE_MILLIS, HEARTBEAT_MILLIS, 0, TimeUnit.MILLISECONDS));
                NodeTls current = tls;
                if (current != null) {
                    channel.pipeline().addLast(current.newHandler(channel, dial != null));
                }
                channel.pipeline().addLast(new LinkHandler(Network.this, peers, dial));
            }
        };
    }
}

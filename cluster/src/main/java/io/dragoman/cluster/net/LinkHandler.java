package io.dragoman.cluster.net;

import static java.util.Objects.requireNonNull;

import io.dragoman.cluster.wire.Codec;
import io.dragoman.cluster.wire.Decoder;
import io.dragoman.cluster.wire.Encoder;
import io.dragoman.kernel.KernelSettings;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.timeout.IdleState;
import io.netty.handler.timeout.IdleStateEvent;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a channel's bytes into frames, greets the other node, and from then on feeds a {@link Link}. The first frame each
 * way is the wire's version and a {@link Greeting}. Confined to the channel's thread.
 */
final class LinkHandler extends ByteToMessageDecoder {
    static final int VERSION = 1;

    private static final int MAX_GREETING_BYTES = 64 << 10;
    private static final int MAX_FRAME_BYTES = 4 * KernelSettings.MAX_MESSAGE_BYTES;
    private static final long GREETING_SECONDS = 5;

    private final Network network;
    private final Peers peers;
    private final @Nullable Dial dial;
    private @Nullable Link link;
    private boolean greeted;

    /**
     * A link that this node asked for.
     *
     * @param agreed hears null if both accept the other's settings, and else what they disagree on
     */
    record Dial(String node, Purpose purpose, Link link, Consumer<@Nullable String> agreed) {}

    record Greeting(Hello hello, Purpose purpose, @Nullable String objection) {}

    LinkHandler(Network network, Peers peers, @Nullable Dial dial) {
        this.network = network;
        this.peers = peers;
        this.dial = dial;
        link = dial == null ? null : dial.link;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The timer throws nothing.
    public void channelActive(ChannelHandlerContext context) {
        if (dial != null) {
            greet(context, dial.purpose, null);
        }
        context.executor()
                .schedule(
                        () -> {
                            if (!greeted) {
                                end(context, "it did not say who it is");
                            }
                        },
                        GREETING_SECONDS,
                        TimeUnit.SECONDS);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) throws Exception {
        super.channelInactive(context);
        end(context, "the connection closed");
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // A failed write reaches exceptionCaught.
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof IdleStateEvent idle && idle.state() == IdleState.READER_IDLE) {
            end(context, "it has fallen silent");
        } else if (event instanceof IdleStateEvent && greeted) {
            context.writeAndFlush(Unpooled.copyInt(0), context.voidPromise());
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable problem) {
        Throwable cause = problem.getCause() == null ? problem : problem.getCause();
        if (cause instanceof SSLException || !(cause instanceof IOException)) {
            network.complain(dial == null ? "another node" : dial.node, cause.toString());
        }
        end(context, cause.toString());
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf input, List<Object> unused) {
        while (input.readableBytes() >= Integer.BYTES && context.channel().isActive()) {
            int size = input.getInt(input.readerIndex());
            if (size < 0 || size > (greeted ? MAX_FRAME_BYTES : MAX_GREETING_BYTES)) {
                input.skipBytes(input.readableBytes());
                throw new IllegalArgumentException("it is no node of a cluster, or only one of the two has TLS");
            }
            if (input.readableBytes() < Integer.BYTES + size) {
                return;
            }
            byte[] frame = new byte[size];
            input.skipBytes(Integer.BYTES).readBytes(frame);
            if (!greeted) {
                hear(context, new Decoder(frame));
            } else if (size > 0) {
                requireNonNull(link).received(frame);
            }
        }
    }

    private void hear(ChannelHandlerContext context, Decoder frame) {
        int version = frame.bytes().getInt();
        if (version != VERSION) {
            throw new IllegalArgumentException(
                    "it speaks version " + version + " between nodes, and this node " + VERSION);
        }
        Greeting theirs = Codec.of(Greeting.class).read(frame);
        String node = dial == null ? theirs.hello.node() : dial.node;
        String impostor = node.equals(theirs.hello.node())
                ? NodeTls.objectionTo(context.channel(), node)
                : "the node at the address of " + node + " is " + theirs.hello.node();
        if (impostor != null) {
            throw new IllegalArgumentException(impostor);
        }
        String disagreement = peers.own().disagreement(theirs.hello);
        String objection = disagreement == null ? peers.objectionTo(theirs.hello) : disagreement;
        if (dial == null) {
            greet(context, theirs.purpose, objection);
        } else {
            dial.agreed.accept(disagreement);
        }
        String refusal = objection == null ? theirs.objection : objection;
        if (refusal != null || theirs.purpose == Purpose.PROBE) {
            if (refusal != null) {
                network.complain(node, refusal);
            }
            end(context, String.valueOf(refusal));
            return;
        }
        greeted = true;
        network.agreed(node);
        link = link == null ? network.accept(theirs.purpose) : link;
        if (!link.open(context.channel())) {
            end(context, "it is no longer wanted");
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failed write reaches exceptionCaught.
    private void greet(ChannelHandlerContext context, Purpose purpose, @Nullable String objection) {
        Encoder frame = new Encoder();
        frame.bytes().putNumber(VERSION);
        Codec.of(Greeting.class).write(frame, new Greeting(peers.own(), purpose, objection));
        context.writeAndFlush(Link.framed(frame.bytes()), context.voidPromise());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Nothing is left to do if closing fails.
    private void end(ChannelHandlerContext context, String cause) {
        if (link != null) {
            link.close(cause);
        }
        context.close();
    }
}

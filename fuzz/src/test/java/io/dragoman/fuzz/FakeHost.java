package io.dragoman.fuzz;

import io.dragoman.api.protocol.Connection;
import io.dragoman.api.protocol.Protocol;
import io.dragoman.api.protocol.ProtocolLimits;
import io.dragoman.api.protocol.ProtocolViolation;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.SessionListener;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.DecoderException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Any plugin's host, without a network. What the real one would log as a fault in the plugin, it throws. */
final class FakeHost {
    private static final int MAX_MESSAGE_BYTES = 4000;
    private static final long MAX_EXPANSION_BYTES = 1 << 20;

    private final Wire wire = new Wire();
    private final EmbeddedChannel channel = wire.channel();
    private final ByteBuf output = Unpooled.buffer();
    private final List<Runnable> timers = new ArrayList<>();
    private final FakeKernel kernel;
    private final String subprotocol;
    private Throwable fault;
    private boolean loggedIn;
    private boolean inSession;
    private boolean closed;
    private boolean aborted;

    /** The subprotocol is null if there is no WebSocket. */
    FakeHost(Protocol protocol, String subprotocol, FakeKernel kernel) {
        this.kernel = kernel;
        this.subprotocol = subprotocol;
        protocol.serve(Fake.of(Connection.class, this::call));
        channel.pipeline().addLast(new ChannelInboundHandlerAdapter() {
            @Override
            public void exceptionCaught(ChannelHandlerContext context, Throwable problem) {
                failed(problem);
            }
        });
    }

    /** Answers all requests after each read. */
    void read(byte[] input, int from, int choice) {
        wire.read(input, from, choice, this::answer);
    }

    void answer() {
        while (!closed && kernel.hasAnswer()) {
            run(kernel::answerNext);
            if (!closed) {
                channel.writeInbound(Unpooled.EMPTY_BUFFER);
            }
        }
        output.clear();
        if (closed) {
            channel.close();
        }
    }

    /** Lets every timer fire, which ends the connection if it has a limit on silence. */
    void fallSilent() {
        channel.advanceTimeBy(1, TimeUnit.HOURS);
        channel.runPendingTasks();
        List.copyOf(timers).forEach(this::run);
    }

    void run(Runnable pluginCode) {
        try {
            if (!closed) {
                pluginCode.run();
            }
        } catch (RuntimeException problem) {
            failed(problem);
        }
    }

    /** Hangs up, and says whether the connection ended without a complaint. */
    boolean finish() {
        wire.finish();
        if (fault != null) {
            throw new AssertionError("a fault in the plugin", fault);
        }
        return !aborted;
    }

    private Object call(String method, Object[] arguments) {
        switch (method) {
            case "login" ->
                kernel.later(() -> {
                    loggedIn = true;
                    ((Completion) arguments[arguments.length - 1]).done(null);
                });
            case "openSession" -> openSession((SessionListener) arguments[1]);
            case "endSession" -> {
                loggedIn &= !inSession;
                inSession = false;
                kernel.close();
            }
            case "expectInputEvery" ->
                timers.add(() -> {
                    ((Runnable) arguments[1]).run();
                    closed = true;
                });
            case "sendOutputEvery" -> timers.add(0, (Runnable) arguments[1]);
            case "close" -> closed = true;
            case "abort" -> abort();
            default -> {
                return property(method, arguments);
            }
        }
        return null;
    }

    private Object property(String method, Object[] arguments) {
        return switch (method) {
            case "pipeline" -> channel.pipeline();
            case "peer" -> "a fuzzer";
            case "subprotocol" -> subprotocol;
            case "maxMessageSize" -> MAX_MESSAGE_BYTES;
            case "limits" -> ProtocolLimits.DEFAULT;
            case "mayExpand" -> (Long) arguments[0] <= MAX_EXPANSION_BYTES;
            case "now" -> 1_000_000L;
            case "output" -> output.ensureWritable((Integer) arguments[0]);
            default -> null;
        };
    }

    private void openSession(SessionListener listener) {
        if (!closed) {
            if (!loggedIn || inSession) {
                throw new IllegalStateException("a session without a login of its own");
            }
            inSession = true;
            kernel.open(listener, () -> closed = true);
        }
    }

    private void failed(Throwable thrown) {
        Throwable problem =
                thrown instanceof DecoderException && thrown.getCause() != null ? thrown.getCause() : thrown;
        if (!(problem instanceof ProtocolViolation || problem instanceof DecoderException) && fault == null) {
            fault = problem;
        }
        abort();
    }

    private void abort() {
        aborted |= !closed;
        closed = true;
    }
}

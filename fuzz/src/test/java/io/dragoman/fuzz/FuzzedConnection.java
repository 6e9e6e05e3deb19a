package io.dragoman.fuzz;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.protocol.Protocol;
import io.dragoman.api.protocol.ProtocolViolation;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.SessionListener;
import io.dragoman.api.session.SessionOptions;
import io.dragoman.testing.host.FakeConnection;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.DecoderException;
import java.util.concurrent.TimeUnit;

/** Any plugin's host, without a network. What the real one would log as a fault in the plugin, it throws. */
final class FuzzedConnection extends FakeConnection {
    private static final int MAX_MESSAGE_BYTES = 4000;
    private static final long MAX_EXPANSION_BYTES = 1 << 20;

    /** What was written up to the last end of a frame. */
    byte[] lastFrame = {};

    private final Wire wire;
    private final FakeKernel kernel;
    private Throwable fault;

    /** The subprotocol is null if there is no WebSocket. */
    FuzzedConnection(Protocol protocol, String subprotocol, FakeKernel kernel) {
        this(protocol, subprotocol, kernel, new Wire());
    }

    private FuzzedConnection(Protocol protocol, String subprotocol, FakeKernel kernel, Wire wire) {
        super(wire.channel(), MAX_MESSAGE_BYTES);
        this.wire = wire;
        this.kernel = kernel;
        maxExpansionBytes = MAX_EXPANSION_BYTES;
        this.subprotocol = subprotocol;
        protocol.serve(this);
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
        wire.runTasks();
        run(heartbeat);
        if (inputLimit != null) {
            run(lastWords);
            close();
        }
    }

    @Override
    public void run(Runnable pluginCode) {
        try {
            super.run(pluginCode);
        } catch (RuntimeException problem) {
            failed(problem);
        }
    }

    @Override
    public void endFrame(boolean text) {
        lastFrame = flush();
    }

    /** Hangs up, and says whether the connection ended without a complaint. */
    boolean finish() {
        wire.finish();
        if (fault != null) {
            throw new AssertionError("a fault in the plugin", fault);
        }
        return aborts.isEmpty();
    }

    @Override
    protected void askLogin(String name, Bytes password, Completion answer) {
        kernel.later(() -> answer.done(null));
    }

    @Override
    protected void askSession(SessionOptions options, SessionListener listener) {
        kernel.open(listener, this::answered, this::close);
    }

    @Override
    public void endSession() {
        super.endSession();
        kernel.close();
    }

    private void failed(Throwable thrown) {
        Throwable problem =
                thrown instanceof DecoderException && thrown.getCause() != null ? thrown.getCause() : thrown;
        if (!(problem instanceof ProtocolViolation || problem instanceof DecoderException) && fault == null) {
            fault = problem;
        }
        abort(problem.toString());
    }
}

package io.dragoman.server.network;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.protocol.Connection;
import io.dragoman.api.protocol.Protocol;
import io.dragoman.api.protocol.ProtocolViolation;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.SessionListener;
import io.dragoman.api.session.SessionOptions;
import io.dragoman.server.config.Limits;
import io.dragoman.server.config.Units;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import java.net.InetSocketAddress;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The life of one client's connection, from accept to close.
 *
 * <pre>
 * ACCEPTED --login--> LOGGED_IN --openSession--> IN_SESSION
 *     IN_SESSION --endSession--> ACCEPTED
 *     any phase --close, abort, end of input--> CLOSED
 * </pre>
 *
 * Only the step to CLOSED may log a cause, so a connection gets one line at most. The socket outlives that step until
 * the last words are sent and the client has hung up too, or {@link #CLOSE_LIMIT} has passed.
 *
 * <p>Threading: confined to the channel's event loop.
 */
final class ClientConnection implements Connection {
    static final Duration CLOSE_LIMIT = Duration.ofSeconds(5);

    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

    private enum Phase {
        ACCEPTED,
        LOGGED_IN,
        IN_SESSION,
        CLOSED
    }

    private final Channel channel;
    private final NetworkLoop loop;
    private final Limits limits;
    private final Gate gate;
    private final Transport transport;
    private final Output output;
    private final Timers timers;
    private final Handshake handshake = new Handshake();

    private Phase phase = Phase.ACCEPTED;
    private @Nullable String protocolName;
    private @Nullable SessionLink session;
    private boolean flushIsDue;

    /** Takes over a channel that has just been accepted, to serve whichever of its listener's protocols it speaks. */
    ClientConnection(Channel channel, NetworkLoop loop, Limits limits, Service service) {
        this.channel = channel;
        this.loop = loop;
        this.limits = limits;
        this.timers = new Timers(channel.eventLoop());
        this.gate = new Gate(this, channel);
        this.transport = new Transport(channel, gate, service.tls(), this::outputSettled);
        this.output = transport.output();
        channel.pipeline().addLast("detector", ProtocolDetector.onSocket(this, service));
        timers.setDeadline(limits.handshakeTimeout(), this::handshakeTimedOut);
    }

    @Override
    public ChannelPipeline pipeline() {
        return channel.pipeline();
    }

    @Override
    public String peer() {
        return channel.remoteAddress() instanceof InetSocketAddress address
                ? Units.format(address)
                : String.valueOf(channel.remoteAddress());
    }

    @Override
    public @Nullable String subprotocol() {
        return transport.subprotocol();
    }

    @Override
    public void endFrame(boolean text) {
        transport.framing().endFrame(text);
    }

    @Override
    public boolean needsTls() {
        return transport.needsTls();
    }

    @Override
    public void startTls() {
        if (phase != Phase.CLOSED) {
            transport.startTls();
        }
    }

    @Override
    public int maxMessageSize() {
        return limits.maxMessageBytes();
    }

    @Override
    public long now() {
        return System.currentTimeMillis();
    }

    @Override
    public ByteBuf output(int expectedBytes) {
        if (phase == Phase.CLOSED) {
            return Unpooled.buffer(expectedBytes);
        }
        ensureFlush();
        return transport.framing().reserve(expectedBytes);
    }

    // There are no users to check against, and the configuration has made sure that anyone may come in.
    @Override
    public void login(@Nullable String user, @Nullable Bytes password, Completion completion) {
        Refusal refusal = needsTls() ? new Refusal(Refusal.Reason.NOT_ALLOWED, "start TLS before logging in") : null;
        gate.awaitAnswer();
        channel.eventLoop()
                .execute(() -> runAndFlush(() -> {
                    if (phase == Phase.ACCEPTED && refusal == null) {
                        phase = Phase.LOGGED_IN;
                    }
                    gate.answered(() -> completion.done(refusal));
                }));
    }

    @Override
    public void openSession(SessionOptions options, SessionListener listener) {
        if (phase == Phase.CLOSED) {
            return;
        }
        if (phase != Phase.LOGGED_IN) {
            throw new IllegalStateException("a connection opens one session at a time, after a successful login");
        }
        phase = Phase.IN_SESSION;
        handshake.finish();
        timers.cancelDeadline();
        gate.awaitAnswer();
        session = new SessionLink(this, gate, output, listener);
        session.open(loop, options);
    }

    @Override
    public void endSession() {
        if (session == null) {
            return;
        }
        if (gate.awaitingAnswer()) {
            throw new IllegalStateException("a session cannot be ended before it is open");
        }
        session.close();
        session = null;
        phase = Phase.ACCEPTED;
        gate.holdForKernel(false);
    }

    @Override
    public void expectInputEvery(Duration limit, Runnable lastWords) {
        if (phase != Phase.CLOSED) {
            timers.onInputSilence(limit, silence -> {
                if (gate.listening()) {
                    runAndFlush(lastWords);
                    abort("nothing arrived for " + Units.format(silence));
                }
            });
        }
    }

    @Override
    public void sendOutputEvery(Duration limit, Runnable heartbeat) {
        if (phase != Phase.CLOSED) {
            timers.onOutputSilence(limit, () -> {
                if (!output.congested()) { // Otherwise it would only pile up behind bytes that serve as well.
                    runAndFlush(heartbeat);
                }
            });
        }
    }

    @Override
    public void close() {
        if (phase == Phase.CLOSED) {
            return;
        }
        phase = Phase.CLOSED;
        timers.cancelAll();
        if (session != null) {
            session.close();
            session = null;
        }
        gate.shut();
        timers.setDeadline(CLOSE_LIMIT, gate::closeSocket);
        transport.close();
    }

    @Override
    public void abort(String cause) {
        if (phase != Phase.CLOSED) {
            LOG.warn("Closed {}: {}", description(), cause);
            transport.framing().explain(WebSocketCloseStatus.POLICY_VIOLATION);
            close();
        }
    }

    /** Hands the connection to the protocol that knows its first bytes. */
    void serveWith(Protocol protocol) {
        protocolName = protocol.name();
        transport.carry(protocol);
        protocol.serve(this);
        FaultCatcher.keepLast(channel.pipeline());
    }

    /** Wraps all later output in frames. */
    WebSocketWriter becomeWebSocket(@Nullable String agreedSubprotocol, boolean maybeBrowser) {
        WebSocketWriter writer = transport.becomeWebSocket(agreedSubprotocol);
        if (maybeBrowser) {
            timers.allowForHiddenPage(() -> runAndFlush(writer::ping));
        }
        return writer;
    }

    /** Adds bytes that were written through the pipeline, and takes over the caller's reference. */
    void append(ByteBuf bytes) {
        if (phase == Phase.CLOSED) {
            bytes.release();
        } else {
            ensureFlush();
            transport.framing().append(bytes);
        }
    }

    /** The caller is about to run the plugin, and will {@link #flush} afterwards. */
    void batchStarted() {
        flushIsDue = true;
    }

    void flush() {
        flushIsDue = false;
        boolean pluginWrote = transport.framing().endBatch();
        if (output.flush()) {
            if (pluginWrote) {
                timers.noteOutput();
            }
            gate.holdForOutput(output.overfull());
        }
    }

    /** The socket has been read. Over WebSocket, only the reader knows whether that was more than pings and pongs. */
    void noteArrival() {
        if (transport.isWebSocket()) {
            timers.noteSignOfLife();
        } else {
            timers.noteInput();
        }
    }

    void noteProtocolInput() {
        timers.noteInput();
    }

    /** The plugin has been given this many more bytes. */
    void pluginRead(int bytes) {
        if (inHandshake()) {
            handshake.count(bytes);
            // While an answer is awaited, the greeting is complete and the rest is what the client sent ahead.
            if (handshake.tooLong() && !gate.awaitingAnswer()) {
                abort(handshake.describeTooLong());
            }
        }
    }

    /** The plugin has seen all that the client sent. */
    void clientHungUp() {
        if (phase == Phase.CLOSED) {
            transport.hangUpOnceSent();
        } else if (inHandshake() && handshake.begun()) {
            abort(handshake.describeHangUp());
        } else {
            close();
        }
    }

    void socketFailed(Throwable problem) {
        LOG.debug("Lost {}: {}", description(), problem.getMessage());
    }

    void socketClosed() {
        close();
        timers.cancelAll();
        output.pieces().release();
        loop.forget(this);
    }

    /** A handler or callback threw. */
    void failed(Throwable thrown) {
        Throwable problem =
                thrown instanceof DecoderException && thrown.getCause() != null ? thrown.getCause() : thrown;
        if (problem instanceof ProtocolViolation || problem instanceof DecoderException) {
            abort(problem.getMessage() == null ? problem.getClass().getSimpleName() : problem.getMessage());
        } else if (phase == Phase.CLOSED) {
            LOG.debug("A fault after closing {}", description(), problem);
        } else {
            LOG.error("Closed {} after a fault in its plugin", description(), problem);
            transport.framing().explain(WebSocketCloseStatus.INTERNAL_SERVER_ERROR);
            close();
        }
    }

    /** The broker is stopping. */
    void shutDown() {
        transport.framing().explain(WebSocketCloseStatus.ENDPOINT_UNAVAILABLE);
        SessionLink ending = session;
        if (ending != null) {
            runAndFlush(() -> ending.ended(new Refusal(Refusal.Reason.SHUTTING_DOWN, "the broker is stopping")));
        }
        close();
    }

    /** Gives up on the last words. */
    void closeSocket() {
        gate.closeSocket();
    }

    private boolean inHandshake() {
        return !handshake.finished() && phase != Phase.CLOSED;
    }

    // Covers a plugin that writes from a timer of its own, which no batch of the host's surrounds.
    private void ensureFlush() {
        if (!flushIsDue) {
            flushIsDue = true;
            channel.eventLoop().execute(this::flush);
        }
    }

    private void runAndFlush(Runnable pluginCode) {
        if (phase == Phase.CLOSED) {
            return;
        }
        batchStarted();
        try {
            pluginCode.run();
        } catch (Throwable problem) {
            failed(problem);
        }
        flush();
    }

    private void outputSettled() {
        gate.holdForOutput(false);
        if (phase == Phase.CLOSED) {
            transport.hangUpOnceSent();
        } else if (session != null && !output.broken()) {
            session.socketDrained();
        }
    }

    private void handshakeTimedOut() {
        abort(handshake.describeTimeout(limits.handshakeTimeout(), transport.encrypted()));
    }

    private String description() {
        return (protocolName == null ? "the" : "the " + protocolName) + " connection from " + peer();
    }
}

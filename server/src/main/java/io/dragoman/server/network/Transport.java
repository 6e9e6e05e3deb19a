package io.dragoman.server.network;

import io.dragoman.api.protocol.Protocol;
import io.netty.channel.Channel;
import io.netty.handler.ssl.SslContext;
import org.jspecify.annotations.Nullable;

/**
 * What carries a plugin's bytes: the socket, perhaps with TLS, a WebSocket or both in between. A connection starts with
 * neither, and never loses one.
 *
 * <pre>
 * in:  socket, [TlsLayer, SslHandler], Gate, [WebSocketReader], the plugin's handlers
 * out: the plugin, Framing, Output, [SslHandler], socket
 * </pre>
 *
 * <p>Threading: confined to the connection's event loop.
 */
final class Transport {
    private final Channel channel;
    private final Gate gate;
    private final Output output;
    private final @Nullable TlsLayer tls;
    private Framing framing;
    private @Nullable String subprotocol;

    /** Puts the gate in the channel's empty pipeline. */
    Transport(Channel channel, Gate gate, @Nullable SslContext tlsSettings, Runnable onOutputSettled) {
        this.channel = channel;
        this.gate = gate;
        this.tls = tlsSettings == null ? null : new TlsLayer(channel.pipeline(), tlsSettings);
        if (tls != null) {
            channel.pipeline().addLast("tls", tls);
        }
        channel.pipeline().addLast("gate", gate);
        this.output = new Output(channel.pipeline().context(gate), onOutputSettled);
        this.framing = new Framing.Plain(output.pieces());
    }

    Output output() {
        return output;
    }

    Framing framing() {
        return framing;
    }

    boolean needsTls() {
        return tls != null && !tls.started();
    }

    boolean encrypted() {
        return tls != null && tls.started();
    }

    void startTls() {
        if (tls == null || tls.started()) {
            throw new IllegalStateException("the listener has no TLS, or it has been started");
        }
        output.sendNow();
        gate.dropHeldInput();
        tls.start();
    }

    /** Wraps all later output in frames. */
    WebSocketWriter becomeWebSocket(@Nullable String agreedSubprotocol) {
        WebSocketWriter writer = new WebSocketWriter(channel.alloc(), output.pieces());
        framing = writer;
        subprotocol = agreedSubprotocol;
        return writer;
    }

    boolean isWebSocket() {
        return framing instanceof WebSocketWriter;
    }

    @Nullable
    String subprotocol() {
        return subprotocol;
    }

    /** A WebSocket whose client offered no subprotocol is taken to carry this protocol's best. */
    void carry(Protocol protocol) {
        if (isWebSocket() && subprotocol == null) {
            subprotocol = protocol.subprotocols().get(0);
        }
    }

    /** Sends the rest, and ends each layer in its own way. */
    void close() {
        framing.close();
        output.flush();
        hangUpOnceSent();
    }

    /** After {@link #close}, call it again whenever the output settles or the input ends. */
    void hangUpOnceSent() {
        if (output.broken()) {
            gate.closeSocket();
        } else if (!output.congested()) {
            if (tls == null) {
                gate.hangUp();
            } else {
                tls.endOutput(gate::hangUp);
            }
        }
    }
}

package io.dragoman.server.network;

import io.dragoman.api.protocol.Protocol;
import io.netty.channel.Channel;
import io.netty.channel.socket.DatagramChannel;
import java.net.InetSocketAddress;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What carries a plugin's bytes: the socket, perhaps with TLS, a WebSocket or both in between. A connection starts with
 * neither, and never loses one.
 *
 * <pre>
 * in:  socket, [ProxyHeader], [TlsLayer, SslHandler], Gate, [WebSocketReader], the plugin's handlers
 * out: the plugin, Framing, Output, [SslHandler], socket
 * </pre>
 *
 * <p>Threading: confined to the connection's event loop.
 */
final class Transport {
    private final Channel channel;
    private final Gate gate;
    private final OpenConnection entry;
    private final Output output;
    private final @Nullable TlsLayer tls;
    private Framing framing;
    private @Nullable String subprotocol;

    /** Puts the gate in the channel's empty pipeline. */
    Transport(Channel channel, Gate gate, OpenConnection entry, Service service, Runnable onOutputSettled) {
        this.channel = channel;
        this.gate = gate;
        this.entry = entry;
        this.tls = service.tls() == null ? null : new TlsLayer(channel.pipeline(), service.tls(), entry);
        if (service.proxied()) {
            channel.pipeline().addLast("proxy", new ProxyHeader(entry::proxiedFor));
        }
        if (tls != null) {
            channel.pipeline().addLast("tls", tls);
        }
        channel.pipeline().addLast("gate", gate);
        this.output = new Output(channel.pipeline().context(gate), onOutputSettled);
        this.framing = channel.parent() instanceof DatagramChannel
                ? new DatagramFraming(channel.alloc(), output.pieces())
                : new Framing.Plain(output.pieces());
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

    /** The client's own address, even behind a proxy. The wildcard address if the channel has none. */
    InetSocketAddress clientAddress() {
        return Objects.requireNonNullElseGet(entry.address(), () -> new InetSocketAddress(0));
    }

    /** The common name in the certificate that the client has proved to be its own, if it has. */
    @Nullable
    String certificateName() {
        return tls == null ? null : tls.certificateName();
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
        entry.becameWebSocket();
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
        entry.speaks(protocol.name());
        if (isWebSocket() && subprotocol == null && !protocol.subprotocols().isEmpty()) {
            subprotocol = protocol.subprotocols().get(0);
        }
    }

    /** Sends the rest, and ends each layer in its own way. */
    void close() {
        framing.close();
        output.flush(false);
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

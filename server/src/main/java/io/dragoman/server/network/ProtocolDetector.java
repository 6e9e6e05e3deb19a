package io.dragoman.server.network;

import io.dragoman.api.protocol.Protocol;
import io.dragoman.server.plugin.PluginContext;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Shows a connection's first bytes to each protocol until one claims them, and then leaves the pipeline, which passes
 * those bytes on to that protocol's handlers. An HTTP request that none claims goes to a {@link WebSocketHandshake}.
 * Confined to the connection's event loop.
 */
final class ProtocolDetector extends ByteToMessageDecoder {
    private static final int QUOTED_BYTES = 12;
    private static final Pattern TLS_HELLO = Pattern.compile("\\x16\\x03");
    private static final Pattern PROXY_HEADER = Pattern.compile("PROXY |\r\n\r\n\0");
    private static final Pattern HTTP_REQUEST = Pattern.compile("(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS) ");

    private final ClientConnection connection;
    private final Supplier<List<Protocol>> candidates;

    /** Null within a WebSocket, where no further upgrade is on offer. */
    private final @Nullable Service service;

    private ProtocolDetector(
            ClientConnection connection, Supplier<List<Protocol>> candidates, @Nullable Service service) {
        this.connection = connection;
        this.candidates = candidates;
        this.service = service;
    }

    static ProtocolDetector onSocket(ClientConnection connection, Service service) {
        return new ProtocolDetector(connection, service.current(), service);
    }

    static ProtocolDetector inWebSocket(ClientConnection connection, Supplier<List<Protocol>> candidates) {
        return new ProtocolDetector(connection, candidates, null);
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf firstBytes, List<Object> unused) {
        boolean undecided = false;
        for (Protocol protocol : candidates.get()) {
            Protocol.Recognition recognition = ask(protocol, firstBytes);
            if (recognition == Protocol.Recognition.MINE) {
                if (connection.needsTls() && !protocol.startsTls()) {
                    refuse(firstBytes, "it spoke " + protocol.name() + " in plain text, and this port needs TLS");
                } else {
                    connection.serveWith(protocol);
                    context.pipeline().remove(this);
                }
                return;
            }
            undecided |= recognition == Protocol.Recognition.NEED_MORE;
        }
        if (!undecided) {
            serveUnclaimed(context, firstBytes);
        }
    }

    // One protocol's fault must not keep a client from those that are asked after it.
    private Protocol.Recognition ask(Protocol protocol, ByteBuf firstBytes) {
        try {
            return PluginContext.call(protocol, () -> protocol.recognize(firstBytes.slice()));
        } catch (Throwable fault) {
            connection.faults().reportInRecognizing(protocol.name(), fault);
            return Protocol.Recognition.NOT_MINE;
        }
    }

    private void serveUnclaimed(ChannelHandlerContext context, ByteBuf firstBytes) {
        byte[] start = ByteBufUtil.getBytes(
                firstBytes, firstBytes.readerIndex(), Math.min(firstBytes.readableBytes(), QUOTED_BYTES));
        String text = new String(start, StandardCharsets.ISO_8859_1);
        String quoted = "its first bytes are " + HexFormat.ofDelimiter(" ").formatHex(start);
        Matcher http = HTTP_REQUEST.matcher(text);
        if (service == null) {
            refuse(firstBytes, quoted + ", and its WebSocket carries " + Service.names(candidates.get()));
        } else if (http.lookingAt()) {
            WebSocketHandshake.serve(connection, service);
            context.pipeline().remove(this);
        } else if (TLS_HELLO.matcher(text).lookingAt() && service.tls() == null) {
            refuse(firstBytes, "it began a TLS handshake, and this port has no listener.tls");
        } else if (PROXY_HEADER.matcher(text).lookingAt() && !service.proxied()) {
            refuse(firstBytes, "it sent a PROXY header, and this port has no listener.proxy_protocol");
        } else if (!http.hitEnd()) { // Otherwise more bytes could still make it HTTP.
            refuse(firstBytes, quoted + ", and this port serves " + service.names());
        }
    }

    private void refuse(ByteBuf firstBytes, String cause) {
        connection.abort(cause);
        firstBytes.skipBytes(firstBytes.readableBytes());
    }
}

package io.dragoman.server.network;

import io.dragoman.api.protocol.Protocol;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Shows a connection's first bytes to each protocol until one claims them, and then leaves the pipeline, which passes
 * those bytes on to that protocol's handlers. Confined to the connection's event loop.
 */
final class ProtocolDetector extends ByteToMessageDecoder {
    private static final int QUOTED_BYTES = 12;
    private static final Pattern TLS_HELLO = Pattern.compile("\\x16\\x03");
    private static final Pattern HTTP_REQUEST = Pattern.compile("(GET|HEAD|POST|PUT|DELETE|OPTIONS) /");

    private final ClientConnection connection;
    private final List<Protocol> protocols;

    ProtocolDetector(ClientConnection connection, List<Protocol> protocols) {
        this.connection = connection;
        this.protocols = protocols;
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf firstBytes, List<Object> unused) {
        boolean undecided = false;
        for (Protocol protocol : protocols) {
            Protocol.Recognition recognition = protocol.recognize(firstBytes.slice());
            if (recognition == Protocol.Recognition.MINE) {
                connection.serveWith(protocol);
                context.pipeline().remove(this);
                return;
            }
            undecided |= recognition == Protocol.Recognition.NEED_MORE;
        }
        if (!undecided) {
            connection.abort(describe(firstBytes) + ", and this port serves " + served());
            firstBytes.skipBytes(firstBytes.readableBytes());
        }
    }

    private static String describe(ByteBuf firstBytes) {
        byte[] start = ByteBufUtil.getBytes(
                firstBytes, firstBytes.readerIndex(), Math.min(firstBytes.readableBytes(), QUOTED_BYTES));
        String text = new String(start, StandardCharsets.ISO_8859_1);
        if (TLS_HELLO.matcher(text).lookingAt()) {
            return "it began a TLS handshake";
        }
        if (HTTP_REQUEST.matcher(text).lookingAt()) {
            return "it sent an HTTP request";
        }
        return "its first bytes are " + HexFormat.ofDelimiter(" ").formatHex(start);
    }

    private String served() {
        return protocols.isEmpty()
                ? "no protocol"
                : protocols.stream().map(Protocol::name).collect(Collectors.joining(", ", "only ", ""));
    }
}

package io.dragoman.server.network;

import static io.netty.handler.codec.http.HttpHeaderNames.CONNECTION;
import static io.netty.handler.codec.http.HttpHeaderNames.CONTENT_LENGTH;
import static io.netty.handler.codec.http.HttpHeaderNames.CONTENT_TYPE;
import static io.netty.handler.codec.http.HttpHeaderNames.ORIGIN;
import static io.netty.handler.codec.http.HttpHeaderNames.SEC_WEBSOCKET_KEY;
import static io.netty.handler.codec.http.HttpHeaderNames.SEC_WEBSOCKET_PROTOCOL;
import static io.netty.handler.codec.http.HttpHeaderNames.SEC_WEBSOCKET_VERSION;
import static io.netty.handler.codec.http.HttpHeaderNames.UPGRADE;
import static io.netty.handler.codec.http.HttpResponseStatus.BAD_REQUEST;
import static io.netty.handler.codec.http.HttpResponseStatus.FORBIDDEN;
import static io.netty.handler.codec.http.HttpResponseStatus.REQUEST_HEADER_FIELDS_TOO_LARGE;
import static io.netty.handler.codec.http.HttpResponseStatus.SWITCHING_PROTOCOLS;
import static io.netty.handler.codec.http.HttpResponseStatus.UPGRADE_REQUIRED;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.dragoman.api.protocol.Protocol;
import io.dragoman.server.config.Units;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.TooLongFrameException;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.websocketx.WebSocketServerHandshaker13;
import io.netty.util.AsciiString;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Answers the one HTTP request that a connection may start with: it becomes a WebSocket, or is told why not and closed.
 * No answer repeats the client's text. Confined to the connection's event loop.
 */
final class WebSocketHandshake extends SimpleChannelInboundHandler<HttpObject> {
    /** For the request line, and again for the headers. Browsers send all of a host's cookies, whatever the port. */
    static final int MAX_HEADER_BYTES = 64 << 10;

    /** Each is several objects, however short it is. */
    static final int MAX_HEADERS = 128;

    private static final String VERSION = "13";

    private final ClientConnection connection;
    private final Service service;
    private final HttpRequestDecoder decoder = new RequestDecoder();
    private final HttpResponseEncoder encoder = new HttpResponseEncoder();
    private boolean sawRequest;
    private @Nullable HttpRequest admitted;

    private WebSocketHandshake(ClientConnection connection, Service service) {
        this.connection = connection;
        this.service = service;
    }

    /** Adds the handlers that read the request. */
    static void serve(ClientConnection connection, Service service) {
        WebSocketHandshake handshake = new WebSocketHandshake(connection, service);
        connection.pipeline().addLast(handshake.decoder, handshake.encoder, handshake);
        FaultCatcher.keepLast(connection.pipeline());
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject part) {
        if (part instanceof HttpRequest request && !sawRequest) {
            sawRequest = true;
            Rejection rejection = objection(request);
            if (rejection == null) {
                admitted = request;
            } else {
                reject(context, request, rejection);
            }
        }
        // Only now has the decoder nothing more to pass on than the bytes that follow the request.
        if (part instanceof LastHttpContent && admitted != null) {
            upgrade(context, admitted);
        }
    }

    private @Nullable Rejection objection(HttpRequest request) {
        HttpHeaders headers = request.headers();
        if (request.decoderResult().cause() instanceof TooLongFrameException) {
            String limit = Units.formatSize(MAX_HEADER_BYTES);
            return new Rejection(
                    REQUEST_HEADER_FIELDS_TOO_LARGE,
                    "its HTTP headers are longer than " + limit + ", or more than " + MAX_HEADERS);
        }
        if (request.decoderResult().isFailure()) {
            return new Rejection(BAD_REQUEST, "its HTTP request is malformed");
        }
        if (connection.needsTls()) {
            return new Rejection(BAD_REQUEST, "it sent HTTP in plain text, and this port needs TLS (wss://)");
        }
        if (!headers.containsValue(UPGRADE, "websocket", true)) {
            return new Rejection(UPGRADE_REQUIRED, "it sent an HTTP request, and this port serves " + service.names());
        }
        if (!VERSION.equals(headers.get(SEC_WEBSOCKET_VERSION))) {
            return new Rejection(UPGRADE_REQUIRED, "it asked for a WebSocket version other than " + VERSION);
        }
        if (!request.method().equals(HttpMethod.GET)
                || !headers.containsValue(CONNECTION, "upgrade", true)
                || !headers.contains(SEC_WEBSOCKET_KEY)
                || HttpUtil.getContentLength(request, 0L) != 0
                || HttpUtil.isTransferEncodingChunked(request)) {
            return new Rejection(
                    BAD_REQUEST, "a WebSocket needs a GET with Connection: Upgrade, a Sec-WebSocket-Key and no body");
        }
        for (String origin : headers.getAll(ORIGIN)) {
            if (!service.origins().allow(origin)) {
                return new Rejection(FORBIDDEN, "its origin is not in listener.allowed_origins", origin);
            }
        }
        List<String> offered = offeredSubprotocols(headers);
        if (service.overWebSocket(offered).isEmpty() && service.greeterAt(request.uri()) == null) {
            return new Rejection(
                    BAD_REQUEST, "it offered no WebSocket subprotocol that is served here", String.join(", ", offered));
        }
        return null;
    }

    private void reject(ChannelHandlerContext context, HttpRequest request, Rejection rejection) {
        List<String> subprotocols = service.subprotocols();
        byte[] text = ("This port belongs to the Dragoman message broker, and has no web pages.\n"
                        + "WebSocket subprotocols: "
                        + (subprotocols.isEmpty() ? "none" : String.join(", ", subprotocols))
                        + ".\nThis connection is closed: " + rejection.cause() + ".\n")
                .getBytes(UTF_8);
        FullHttpResponse response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, rejection.status());
        response.headers()
                .set(CONTENT_TYPE, "text/plain; charset=utf-8")
                .setInt(CONTENT_LENGTH, text.length)
                .set(UPGRADE, "websocket")
                .set(SEC_WEBSOCKET_VERSION, VERSION)
                .set(CONNECTION, "upgrade, close");
        if (!request.method().equals(HttpMethod.HEAD)) {
            response.content().writeBytes(text);
        }
        send(context, response);
        connection.abort(rejection.cause() + (rejection.found().isEmpty() ? "" : ": " + rejection.found()));
    }

    private void upgrade(ChannelHandlerContext context, HttpRequest request) {
        HttpHeaders headers = request.headers();
        List<String> offered = offeredSubprotocols(headers);
        Protocol greeter = service.greeterAt(request.uri());
        Protocol likeliest = greeter == null ? service.overWebSocket(offered).get(0) : greeter;
        String agreed = likeliest.subprotocols().stream()
                .filter(offered::contains)
                .findFirst()
                .orElse(null);
        FullHttpResponse response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, SWITCHING_PROTOCOLS);
        // Spelt as in RFC 6455, because small clients compare these names and values exactly.
        response.headers()
                .set("Upgrade", "websocket")
                .set("Connection", "Upgrade")
                .set("Sec-WebSocket-Accept", proofOfReading(Objects.requireNonNull(headers.get(SEC_WEBSOCKET_KEY))));
        if (agreed != null) {
            response.headers().set("Sec-WebSocket-Protocol", agreed);
        }
        send(context, response);

        WebSocketWriter writer = connection.becomeWebSocket(agreed, headers.contains(ORIGIN));
        ChannelPipeline pipeline = context.pipeline();
        pipeline.addLast(new WebSocketReader(connection, writer));
        if (greeter == null) {
            pipeline.addLast(ProtocolDetector.inWebSocket(connection, service.carriers(agreed)));
        } else {
            connection.serveWith(greeter);
        }
        FaultCatcher.keepLast(pipeline);
        pipeline.remove(this).remove(encoder).remove(decoder);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The connection hears of a write that fails.
    private static void send(ChannelHandlerContext context, FullHttpResponse response) {
        context.write(response);
    }

    private static List<String> offeredSubprotocols(HttpHeaders headers) {
        return headers.getAll(SEC_WEBSOCKET_PROTOCOL).stream()
                .flatMap(list -> Arrays.stream(list.split(",")))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .toList();
    }

    private static String proofOfReading(String key) {
        try {
            byte[] salted = (key + WebSocketServerHandshaker13.WEBSOCKET_13_ACCEPT_GUID).getBytes(ISO_8859_1);
            return Base64.getEncoder()
                    .encodeToString(MessageDigest.getInstance("SHA-1").digest(salted));
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException("every Java platform has SHA-1", impossible);
        }
    }

    private static final class RequestDecoder extends HttpRequestDecoder {
        private int headers;

        RequestDecoder() {
            super(new HttpDecoderConfig()
                    .setMaxInitialLineLength(MAX_HEADER_BYTES)
                    .setMaxHeaderSize(MAX_HEADER_BYTES));
        }

        @Override
        protected AsciiString splitHeaderName(byte[] line, int start, int length) {
            if (++headers > MAX_HEADERS) {
                throw new TooLongFrameException();
            }
            return super.splitHeaderName(line, start, length);
        }
    }

    /** Why a request is refused. What was found in it goes to the log alone. */
    private record Rejection(HttpResponseStatus status, String cause, String found) {
        Rejection(HttpResponseStatus status, String cause) {
            this(status, cause, "");
        }
    }
}

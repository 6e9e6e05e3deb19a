package io.dragoman.admin;

import io.dragoman.api.message.Bytes;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import java.io.ByteArrayOutputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One HTTP request and its answer. The connection closes afterwards, so answers cannot overtake each other and one time
 * limit covers every kind of stalling. Confined to the connection's event loop.
 */
final class Exchange extends SimpleChannelInboundHandler<HttpObject> {
    static final int TIME_LIMIT_SECONDS = 30;

    /** Room for the longest name, with every byte of it percent-encoded. */
    private static final int MAX_REQUEST_LINE_BYTES = 600 << 10;

    private static final int MAX_HEADER_BYTES = 32 << 10;
    private static final int MAX_BODY_BYTES = 1 << 20;
    private static final Logger LOG = LoggerFactory.getLogger(AdminApi.class);

    private final Guard guard;
    private final Routes routes;
    private final ByteArrayOutputStream body = new ByteArrayOutputStream(0);
    private long bodyBytes;
    private @Nullable HttpRequest request;
    private boolean answering;

    private Exchange(Guard guard, Routes routes) {
        this.guard = guard;
        this.routes = routes;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Nothing is left to do if closing fails.
    static void start(Channel connection, Guard guard, Routes routes) {
        HttpDecoderConfig limits = new HttpDecoderConfig()
                .setMaxInitialLineLength(MAX_REQUEST_LINE_BYTES)
                .setMaxHeaderSize(MAX_HEADER_BYTES);
        connection.pipeline().addLast(new HttpServerCodec(limits), new Exchange(guard, routes));
        Runnable giveUp = connection::close;
        Future<?> deadline = connection.eventLoop().schedule(giveUp, TIME_LIMIT_SECONDS, TimeUnit.SECONDS);
        connection.closeFuture().addListener(closed -> deadline.cancel(false));
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject part) {
        if (answering) {
            return;
        }
        if (part instanceof HttpRequest head) {
            request = head;
            if (HttpUtil.is100ContinueExpected(head)) {
                context.writeAndFlush(new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE))
                        .addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
            }
        }
        // Too much is read to its end and dropped: closing early could reset the connection before the answer is read.
        if (part instanceof HttpContent content) {
            bodyBytes += content.content().readableBytes();
            if (bodyBytes <= MAX_BODY_BYTES) {
                body.writeBytes(ByteBufUtil.getBytes(content.content()));
            }
        }
        if (part.decoderResult().isFailure()) {
            String cause = part.decoderResult().cause().getMessage();
            answering = true;
            send(context, new Problem(HttpResponseStatus.BAD_REQUEST, "This is not valid HTTP: " + cause).answer());
        } else if (part instanceof LastHttpContent && request != null) {
            answering = true;
            respond(context, request);
        }
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing is left to do if closing fails.
    public void exceptionCaught(ChannelHandlerContext context, Throwable problem) {
        LOG.debug("Lost the admin connection from {}: {}", context.channel().remoteAddress(), problem.toString());
        context.close();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failure has become an answer by the last stage.
    private void respond(ChannelHandlerContext context, HttpRequest head) {
        answer(head, context.channel()).exceptionally(Exchange::explain).thenAccept(answer -> send(context, answer));
    }

    private CompletableFuture<Answer> answer(HttpRequest head, Channel channel) {
        try {
            return guard.admit(head, channel)
                    .thenComposeAsync(
                            admitted -> routes.answer(head.method(), Target.parse(head.uri()), wholeBody()),
                            channel.eventLoop());

        } catch (RuntimeException refused) {
            return CompletableFuture.failedFuture(refused);
        }
    }

    private Bytes wholeBody() {
        if (bodyBytes > MAX_BODY_BYTES) {
            throw new Problem(HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE, "A body may have at most 1MB.");
        }
        return Bytes.wrap(body.toByteArray());
    }

    private static Answer explain(Throwable thrown) {
        Throwable cause = thrown instanceof CompletionException ? thrown.getCause() : thrown;
        if (cause instanceof Problem problem) {
            return problem.answer();
        }
        LOG.error("An admin request failed", cause);
        return new Problem(HttpResponseStatus.INTERNAL_SERVER_ERROR, "The broker's log has the cause.").answer();
    }

    private void send(ChannelHandlerContext context, Answer answer) {
        FullHttpResponse response = new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1, answer.status(), Unpooled.wrappedBuffer(answer.body()));
        response.headers()
                .set(HttpHeaderNames.CONTENT_TYPE, answer.contentType())
                .setInt(HttpHeaderNames.CONTENT_LENGTH, response.content().readableBytes())
                .set(HttpHeaderNames.CACHE_CONTROL, HttpHeaderValues.NO_STORE)
                .set("x-content-type-options", "nosniff")
                .set(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE);

        if (answer.status().equals(HttpResponseStatus.UNAUTHORIZED)) {
            response.headers().set(HttpHeaderNames.WWW_AUTHENTICATE, Guard.CHALLENGE);
        }
        answer.headers().forEach(response.headers()::set);
        context.writeAndFlush(response).addListener(ChannelFutureListener.CLOSE);
    }
}

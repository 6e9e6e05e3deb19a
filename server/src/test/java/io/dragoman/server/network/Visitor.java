package io.dragoman.server.network;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.dragoman.server.config.Origins;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** One of several clients of a loop, on a channel whose clock the test moves. */
final class Visitor {
    final EmbeddedChannel channel = new EmbeddedChannel();

    Visitor(NetworkLoop loop, boolean proxied) {
        channel.freezeTime();
        loop.accept(channel, new Service(List.of(new LineProtocol()), Origins.LOOPBACK, null, proxied));
    }

    Visitor send(String text) {
        channel.writeInbound(Unpooled.copiedBuffer(text, ISO_8859_1));
        return pass(0);
    }

    Visitor pass(long millis) {
        channel.advanceTimeBy(millis, TimeUnit.MILLISECONDS);
        channel.runPendingTasks();
        channel.runPendingTasks();
        return this;
    }

    boolean isRead() {
        return pass(0).channel.config().isAutoRead();
    }

    boolean isOpen() {
        return pass(0).channel.isOpen();
    }

    String received() {
        StringBuilder text = new StringBuilder();
        for (ByteBuf piece = channel.readOutbound(); piece != null; piece = channel.readOutbound()) {
            text.append(piece.toString(ISO_8859_1));
            piece.release();
        }
        return text.toString();
    }
}

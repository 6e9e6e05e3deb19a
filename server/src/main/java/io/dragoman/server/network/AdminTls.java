package io.dragoman.server.network;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import javax.net.ssl.SSLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Encrypts a connection to the admin port, and makes one line of a handshake that fails. Runs on that port's loop. */
final class AdminTls extends ChannelInboundHandlerAdapter {
    private static final Logger LOG = LoggerFactory.getLogger(Ports.class);

    private boolean failed;

    private AdminTls() {}

    /** Adds its handlers to an empty pipeline. */
    static void serve(Channel client, Certificates certificates) {
        client.pipeline().addLast(certificates.newHandler(client.alloc()), new AdminTls());
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing is left to do if closing fails.
    public void exceptionCaught(ChannelHandlerContext context, Throwable problem) {
        if (!(problem.getCause() instanceof SSLException failure)) {
            context.fireExceptionCaught(problem);
        } else if (!failed) {
            failed = true;
            LOG.warn("Closed a connection to the admin port: {}", TlsLayer.describe(failure));
            context.close();
        }
    }
}

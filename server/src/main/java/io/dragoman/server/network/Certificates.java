package io.dragoman.server.network;

import io.dragoman.server.config.TlsIdentity;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import javax.net.ssl.SSLException;

/**
 * The TLS settings of one port. They can be replaced while it is open: a connection keeps those that its handshake
 * began with, and no session can be resumed across the change. Any thread may use it.
 */
final class Certificates {
    private volatile SslContext current;

    Certificates(TlsIdentity identity) throws SSLException {
        current = settingsFor(identity);
    }

    SslHandler newHandler(ByteBufAllocator allocator) {
        return current.newHandler(allocator);
    }

    /** Does all that can fail, and returns what puts the new files to use. */
    Runnable prepare(TlsIdentity identity) throws SSLException {
        SslContext next = settingsFor(identity);
        return () -> current = next;
    }

    /** Netty takes BoringSSL where it loads, and else the JDK's engine. */
    private static SslContext settingsFor(TlsIdentity identity) throws SSLException {
        SslContextBuilder settings =
                SslContextBuilder.forServer(identity.key(), identity.chain()).protocols("TLSv1.3", "TLSv1.2");
        if (!identity.clientAuthorities().isEmpty()) {
            settings.trustManager(identity.clientAuthorities())
                    .clientAuth(identity.clientCertificateOptional() ? ClientAuth.OPTIONAL : ClientAuth.REQUIRE);
        }
        return settings.build();
    }
}

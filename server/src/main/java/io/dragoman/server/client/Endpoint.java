package io.dragoman.server.client;

import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.nio.file.Path;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * A port of a broker, and how to get in.
 *
 * @param host an IPv6 address is in brackets
 * @param tls null for plain text
 */
public record Endpoint(
        String host,
        int port,
        @Nullable SSLContext tls,
        @Nullable String user,
        @Nullable String password) {
    static final int CONNECT_TIMEOUT_MILLIS = 10_000;

    /**
     * Reads PEM files, and throws {@link IllegalArgumentException} for one that is not what it should be.
     *
     * @param authorities in place of those that the JDK trusts
     */
    public static SSLContext tlsContext(@Nullable Path authorities, @Nullable Path certificate, @Nullable Path key)
            throws IOException {
        SslContextBuilder builder = SslContextBuilder.forClient().sslProvider(SslProvider.JDK);
        if (authorities != null) {
            builder.trustManager(authorities.toFile());
        }
        if (certificate != null) {
            builder.keyManager(certificate.toFile(), (key == null ? certificate : key).toFile());
        }
        return ((JdkSslContext) builder.build()).context();
    }

    /** Never the password. */
    @Override
    public String toString() {
        return host + ":" + port;
    }
}

package io.dragoman.admin;

import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * Keeps web pages away from a port on loopback. A page can point its own domain at 127.0.0.1 and then read from it, but
 * the browser still sends that domain as the host.
 */
record HostCheck(InetSocketAddress bound) {
    /** Throws a {@link Problem} for a foreign name. A request without the header is not a browser's. */
    void verify(@Nullable String hostHeader) {
        if (hostHeader == null || !bound.getAddress().isLoopbackAddress()) {
            return;
        }
        String host = hostHeader.replaceFirst(":[0-9]*$", "");
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(host);
        boolean local = literal == null
                ? host.equalsIgnoreCase("localhost") || host.equalsIgnoreCase(bound.getHostString())
                : literal.isLoopbackAddress();
        if (!local) {
            throw new Problem(
                    HttpResponseStatus.FORBIDDEN,
                    "This port is on loopback, so the Host header must be localhost or a loopback address.");
        }
    }
}

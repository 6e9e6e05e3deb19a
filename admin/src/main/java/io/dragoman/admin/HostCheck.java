package io.dragoman.admin;

import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * Keeps web pages away from a port that only their visitor can reach. A page can point its own domain at that address
 * and then read from it, but the browser still sends that domain as the host.
 *
 * @param needsLogin if so, a port beyond loopback takes any name: a browser has no login for the page's domain
 */
record HostCheck(InetSocketAddress bound, boolean needsLogin) {
    /** Throws a {@link Problem} for a foreign name. A request without the header is not a browser's. */
    void verify(@Nullable String hostHeader) {
        boolean onLoopback = bound.getAddress().isLoopbackAddress();
        if (hostHeader == null || (needsLogin && !onLoopback)) {
            return;
        }
        String host = hostHeader.replaceFirst(":[0-9]*$", "");
        if (host.equalsIgnoreCase("localhost") || host.equalsIgnoreCase(bound.getHostString())) {
            return;
        }
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(host);
        if (onLoopback && (literal == null || !literal.isLoopbackAddress())) {
            throw new Problem(
                    HttpResponseStatus.FORBIDDEN,
                    "This port is on loopback, so the Host header must be localhost or a loopback address.");
        }
        // Nobody can register a name without a dot, such as a container's.
        if (literal == null && host.contains(".")) {
            throw new Problem(
                    HttpResponseStatus.FORBIDDEN,
                    "This port has no login, so the Host header must be an address, or the name that it is bound to.");
        }
    }
}

package io.dragoman.admin;

import io.dragoman.api.access.Identity;
import io.dragoman.api.message.Bytes;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Decides whether a request to the admin port is looked at. Any thread may use it. */
record Guard(InetSocketAddress bound, Operators operators) {
    /** The {@code WWW-Authenticate} header of a 401. */
    static final String CHALLENGE = "Basic realm=\"Dragoman\", charset=\"UTF-8\"";

    private static final String ROLE = "admin";
    private static final String BASIC = "Basic ";

    /** Throws or fails with a {@link Problem}. It may complete on another thread. */
    CompletableFuture<?> admit(HttpRequest request, Channel channel) {
        boolean needsLogin = operators.areRequired();
        new HostCheck(bound, needsLogin).verify(request.headers().get(HttpHeaderNames.HOST));
        if (!request.method().equals(HttpMethod.GET) && !request.method().equals(HttpMethod.HEAD)) {
            refuseCrossSite(request.headers());
        }
        if (!needsLogin || request.uri().equals("/healthz") || request.uri().startsWith("/healthz?")) {
            return CompletableFuture.completedFuture(true);
        }
        return logIn(request.headers().get(HttpHeaderNames.AUTHORIZATION, ""), channel)
                .thenAccept(found -> {
                    Identity identity = found.filter(each -> !each.isAnonymous())
                            .orElseThrow(() -> unauthorized("The user name or password is wrong."));
                    if (!identity.roles().contains(ROLE)) {
                        throw new Problem(
                                HttpResponseStatus.FORBIDDEN, "Only users with the role admin may use this port.");
                    }
                });
    }

    /** A browser sends its user's login along with any page's request, but also says whose page that is. */
    private static void refuseCrossSite(HttpHeaders headers) {
        String site = headers.get("sec-fetch-site");
        String origin = headers.get(HttpHeaderNames.ORIGIN);
        String host = headers.get(HttpHeaderNames.HOST, "");
        boolean own = site == null
                ? origin == null
                        || origin.equalsIgnoreCase("http://" + host)
                        || origin.equalsIgnoreCase("https://" + host)
                : site.equals("same-origin") || site.equals("none");
        if (!own) {
            throw new Problem(HttpResponseStatus.FORBIDDEN, "A page from another site may not change anything here.");
        }
    }

    private CompletableFuture<Optional<Identity>> logIn(String authorization, Channel channel) {
        if (!authorization.regionMatches(true, 0, BASIC, 0, BASIC.length())) {
            throw unauthorized("This port needs the Basic login of a user with the role admin.");
        }
        String login;
        try {
            login = Bytes.wrap(Base64.getDecoder()
                            .decode(authorization.substring(BASIC.length()).strip()))
                    .text();
        } catch (IllegalArgumentException notBase64) {
            throw unauthorized("The login is not Base64.");
        }
        int colon = login.indexOf(':');
        if (colon < 0) {
            throw unauthorized("The login has no colon between its name and password.");
        }
        InetAddress from =
                channel.remoteAddress() instanceof InetSocketAddress client ? client.getAddress() : bound.getAddress();
        return operators.check(
                login.substring(0, colon), Bytes.utf8(login.substring(colon + 1)), from, channel::isActive);
    }

    private static Problem unauthorized(String detail) {
        return new Problem(HttpResponseStatus.UNAUTHORIZED, detail);
    }
}

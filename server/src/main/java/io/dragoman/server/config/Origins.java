package io.dragoman.server.config;

import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The web pages that may open a WebSocket. A browser lets any page try, even to a port on its user's own machine, and
 * says truthfully in the Origin header which site the page came from.
 *
 * @param listed as {@link #parse} spells them; empty for the pages that are served from a loopback address
 */
public record Origins(Set<String> listed) {
    /** The default. */
    public static final Origins LOOPBACK = new Origins(Set.of());

    private static final String ANY = "*";

    /** What a page from a file sends, and what any site can make a sandboxed frame send. */
    private static final String OPAQUE = "null";

    private static final Pattern ORIGIN =
            Pattern.compile("([a-z][a-z0-9+.-]*)://([a-z0-9_.-]+|\\[[0-9a-f:.]+])(:[0-9]{1,5})?/?");

    /** Whether a request with this Origin header is let in. */
    public boolean allow(String origin) {
        Matcher parts = ORIGIN.matcher(origin.toLowerCase(Locale.ROOT));
        if (listed.isEmpty()) {
            return parts.matches() && isLoopback(parts.group(2));
        }
        return listed.contains(ANY)
                || (parts.matches() ? listed.contains(spell(parts)) : origin.equals(OPAQUE) && listed.contains(OPAQUE));
    }

    /** Reads one entry of the setting. */
    static String parse(String written) {
        String origin = written.strip().toLowerCase(Locale.ROOT);
        if (origin.equals(ANY) || origin.equals(OPAQUE)) {
            return origin;
        }
        Matcher parts = ORIGIN.matcher(origin);
        if (!parts.matches()) {
            throw new IllegalArgumentException("\"" + written + "\" is not an origin. Write a scheme, a host in ASCII "
                    + "and maybe a port, such as \"https://app.example:8443\", or \"*\" alone for any.");
        }
        return spell(parts);
    }

    /** As a browser does, without the scheme's default port. */
    private static String spell(Matcher parts) {
        String scheme = parts.group(1);
        String port = parts.group(3);
        boolean implied = port == null
                || (scheme.equals("http") && port.equals(":80"))
                || (scheme.equals("https") && port.equals(":443"));
        return scheme + "://" + parts.group(2) + (implied ? "" : port);
    }

    // A name is never looked up: its owner could point it at 127.0.0.1.
    private static boolean isLoopback(String host) {
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(host);
        return literal == null ? host.equals("localhost") || host.endsWith(".localhost") : literal.isLoopbackAddress();
    }
}

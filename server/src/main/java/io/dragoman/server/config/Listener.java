package io.dragoman.server.config;

import java.net.InetSocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A port for clients.
 *
 * @param protocols the names of those that it serves; empty for all that are installed
 * @param tls null for plain text
 * @param proxied whether each connection starts with a header of the PROXY protocol
 * @param udp null for TCP
 */
public record Listener(
        InetSocketAddress address,
        List<String> protocols,
        Origins origins,
        @Nullable TlsIdentity tls,
        boolean proxied,
        @Nullable DatagramSettings udp) {
    /** A listener with the default of every setting. */
    public static Listener at(InetSocketAddress address) {
        return new Listener(address, List.of(), Origins.LOOPBACK, null, false, null);
    }

    /** Whether a client may speak this protocol here. */
    public boolean serves(String protocol) {
        return protocols.isEmpty() || protocols.contains(protocol);
    }
}

package io.dragoman.server.config;

import java.net.InetSocketAddress;
import java.util.List;

/**
 * A port for clients.
 *
 * @param protocols the names of those that it serves; empty for all that are installed
 */
public record Listener(InetSocketAddress address, List<String> protocols) {
    /** Whether a client may speak this protocol here. */
    public boolean serves(String protocol) {
        return protocols.isEmpty() || protocols.contains(protocol);
    }
}

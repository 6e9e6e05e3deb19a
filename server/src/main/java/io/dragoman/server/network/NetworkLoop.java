package io.dragoman.server.network;

import io.dragoman.server.config.Limits;
import io.netty.channel.Channel;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The connections of one event loop, and their way to the kernel. Confined to that loop, but for {@link #empty}. */
final class NetworkLoop {
    private final Sessions sessions;
    private final Limits limits;
    private final Set<ClientConnection> connections = new HashSet<>();
    private final CompletableFuture<Void> empty = new CompletableFuture<>();
    private boolean stopping;

    NetworkLoop(Sessions sessions, Limits limits) {
        this.sessions = sessions;
        this.limits = limits;
    }

    Sessions sessions() {
        return sessions;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Nothing is left to do if closing fails.
    void accept(Channel channel, Service service) {
        if (stopping) { // Another loop accepted it just before the ports closed.
            channel.close();
        } else {
            connections.add(new ClientConnection(channel, this, limits, service));
        }
    }

    void forget(ClientConnection connection) {
        connections.remove(connection);
        noteIfEmpty();
    }

    /** Ends every session, and lets each plugin say so to its client. */
    void shutDown() {
        stopping = true;
        List.copyOf(connections).forEach(ClientConnection::shutDown);
        noteIfEmpty();
    }

    /** Closes the sockets of the clients that have not hung up. */
    void closeSockets() {
        List.copyOf(connections).forEach(ClientConnection::closeSocket);
    }

    /** Completes when the last socket has closed after {@link #shutDown}. */
    CompletableFuture<Void> empty() {
        return empty;
    }

    private void noteIfEmpty() {
        if (stopping && connections.isEmpty()) {
            empty.complete(null);
        }
    }
}

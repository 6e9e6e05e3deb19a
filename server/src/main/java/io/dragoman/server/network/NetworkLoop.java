package io.dragoman.server.network;

import io.dragoman.api.protocol.DatagramProtocol;
import io.dragoman.api.protocol.Protocol;
import io.netty.channel.Channel;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The connections of one event loop, and their way to the kernel. Confined to that loop, but for {@link #empty}. */
final class NetworkLoop {
    /** Such a peer never hangs up. Its plugin may set another limit. */
    private static final Duration LONGEST_SILENCE_OVER_UDP = Duration.ofMinutes(10);

    private final Sessions sessions;
    private final Host host;
    private final Set<ClientConnection> connections = new HashSet<>();
    private final CompletableFuture<Void> empty = new CompletableFuture<>();

    /** The shares of the input budget that hold anything, first those that have not moved for longest. */
    private final Set<InputShare> shares = new LinkedHashSet<>();

    private final WeakDialects dialects = new WeakDialects();

    private long sharedBytes;
    private boolean evicting;
    private boolean stopping;

    NetworkLoop(Sessions sessions, Host host) {
        this.sessions = sessions;
        this.host = host;
        host.budget().addLoop();
    }

    Host host() {
        return host;
    }

    Sessions sessions() {
        return sessions;
    }

    void accept(Channel channel, Service service) {
        accept(channel, service, null);
    }

    /** The protocol is null if the first bytes are to tell. */
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing is left to do if closing fails.
    void accept(Channel channel, Service service, @Nullable Protocol protocol) {
        if (stopping) { // Another loop accepted it just before the ports closed.
            channel.close();
            return;
        }
        ClientConnection connection = new ClientConnection(channel, this, service);
        connections.add(connection);
        if (protocol != null) {
            connection.runAndFlush(() -> serveAtOnce(connection, protocol));
        }
    }

    private static void serveAtOnce(ClientConnection connection, Protocol protocol) {
        connection.pipeline().remove(ProtocolDetector.class);
        if (protocol instanceof DatagramProtocol) {
            connection.expectInputEvery(LONGEST_SILENCE_OVER_UDP, () -> {});
        }
        if (connection.needsTls() && !protocol.startsTls()) {
            connection.startTls(); // Its greeting then waits for the client's handshake.
        }
        connection.serveWith(protocol);
    }

    WeakDialects dialects() {
        return dialects;
    }

    Collection<ClientConnection> connections() {
        return connections;
    }

    void forget(ClientConnection connection, OpenConnection entry) {
        host.roster().leave(entry);
        connections.remove(connection);
        noteIfEmpty();
    }

    void resized(InputShare share, long fromBytes, long toBytes, boolean moved) {
        sharedBytes += toBytes - fromBytes;
        if (moved || toBytes == 0) {
            shares.remove(share);
        }
        if (toBytes > 0) {
            shares.add(share);
        }
    }

    /** Ends connections of this loop while the input budget is exceeded. Only they can be freed before the next read. */
    void keepWithinBudget() {
        if (evicting) { // The last words of one end a batch too.
            return;
        }
        evicting = true;
        try {
            while (host.budget().isExceededBy(sharedBytes)) {
                Optional<InputShare> stalest =
                        shares.stream().filter(InputShare::canBeFreed).findFirst();
                if (stalest.isEmpty()) {
                    return;
                }
                stalest.get().evict("has stood still for longest");
            }
        } finally {
            evicting = false;
        }
    }

    /** Ends every session, and lets each plugin say so to its client. */
    void shutDown() {
        stopping = true;
        List.copyOf(connections).forEach(connection -> connection.shutDown("the broker is stopping"));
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

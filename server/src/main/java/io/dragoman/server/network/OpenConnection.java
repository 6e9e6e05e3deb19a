package io.dragoman.server.network;

import io.dragoman.api.session.Refusal;
import io.dragoman.server.config.Units;
import io.netty.channel.Channel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** A connection's entry in the {@link Roster}. Any thread may read it; the connection's own thread keeps it current. */
public final class OpenConnection {
    private final long id;
    private final long sinceMillis = System.currentTimeMillis();
    private final ClientConnection connection;
    private final Channel channel;
    private volatile @Nullable InetSocketAddress address;
    private volatile @Nullable String protocol;
    private volatile @Nullable String user;
    private volatile @Nullable String clientId;
    private volatile boolean encrypted;
    private volatile boolean webSocket;

    // Guarded by the roster: what it has counted this connection as.
    boolean admitted;

    @Nullable
    InetAddress countedNetwork;

    @Nullable
    String countedUser;

    OpenConnection(long id, ClientConnection connection, Channel channel) {
        this.id = id;
        this.connection = connection;
        this.channel = channel;
        this.address = channel.remoteAddress() instanceof InetSocketAddress remote ? remote : null;
    }

    /** A number that no other connection of this run has. Later connections have higher ones. */
    public long id() {
        return id;
    }

    /** When it was accepted, in epoch milliseconds. */
    public long sinceMillis() {
        return sinceMillis;
    }

    /** The client's address in words. Behind a proxy, it is the one that the proxy gave. */
    public String peer() {
        InetSocketAddress known = address;
        return known == null ? String.valueOf(channel.remoteAddress()) : Units.format(known);
    }

    /** Null until its first bytes have told. */
    public @Nullable String protocol() {
        return protocol;
    }

    /** Null before a login, and for an anonymous client. */
    public @Nullable String user() {
        return user;
    }

    /** Null until it has asked for a session. */
    public @Nullable String clientId() {
        return clientId;
    }

    public boolean encrypted() {
        return encrypted;
    }

    public boolean webSocket() {
        return webSocket;
    }

    /** Tells the client the cause in its protocol's way, logs it and closes. It returns before that has happened. */
    public void close(String cause) {
        channel.eventLoop().execute(() -> connection.expel(new Refusal(Refusal.Reason.NOT_ALLOWED, cause)));
    }

    /** Closes with no time for last words. */
    void drop(String cause) {
        channel.eventLoop().execute(() -> {
            connection.abort(cause);
            connection.closeSocket();
        });
    }

    /** Null if the channel is no socket. */
    @Nullable
    InetSocketAddress address() {
        return address;
    }

    void proxiedFor(InetSocketAddress client) {
        address = client;
    }

    void speaks(String name) {
        protocol = name;
    }

    void becameEncrypted() {
        encrypted = true;
    }

    void becameWebSocket() {
        webSocket = true;
    }

    void loggedInAs(@Nullable String name) {
        user = name;
    }

    void identifiedAs(String name) {
        clientId = name;
    }
}

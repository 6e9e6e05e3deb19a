package io.dragoman.server.network;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.access.Identity;
import io.dragoman.api.message.Address;
import io.dragoman.api.message.Dialect;
import io.dragoman.api.protocol.Protocol;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.SessionListener;
import io.dragoman.api.session.SessionOptions;
import io.dragoman.api.session.advanced.SessionDelivery;
import io.dragoman.kernel.link.SessionHandle;
import io.dragoman.kernel.link.Wire;
import org.jspecify.annotations.Nullable;

/**
 * A connection as the kernel sees it. It also stands before the plugin's listener, to let input go on when the session
 * opens and to close the connection when it ends. Confined to the connection's event loop.
 */
final class SessionLink implements Wire, SessionListener {
    private final ClientConnection connection;
    private final Gate gate;
    private final Output output;
    private final Identity identity;
    private final SessionListener plugin;
    private @Nullable SessionHandle handle;

    // Asked of the plugin beforehand, because the kernel asks on its own thread, where a fault would stop the broker.
    private String protocol = "";
    private @Nullable Dialect dialect;

    SessionLink(ClientConnection connection, Gate gate, Output output, Identity identity, SessionListener plugin) {
        this.connection = connection;
        this.gate = gate;
        this.output = output;
        this.identity = identity;
        this.plugin = plugin;
    }

    void open(NetworkLoop loop, SessionOptions options) {
        Protocol spoken = requireNonNull(connection.protocol());
        protocol = spoken.name();
        Dialect own = plugin.dialect();
        if (own == null) {
            own = spoken.dialects().stream().findFirst().orElse(null);
        }
        dialect = own == null ? null : loop.dialects().copyOf(own);
        handle = loop.sessions().open(options, this, this);
    }

    void socketDrained() {
        if (handle != null) {
            handle.socketDrained();
        }
    }

    /** The host is about to close the connection. */
    void tellOfEnd(Refusal why) {
        plugin.ended(why);
    }

    void close() {
        if (handle != null) {
            handle.close();
        }
    }

    @Override
    public void opened(Session session, boolean resumed) {
        gate.answered(() -> plugin.opened(session, resumed));
    }

    @Override
    public void deliver(SessionDelivery delivery) {
        plugin.deliver(delivery);
    }

    @Override
    public void deleted(Address address) {
        plugin.deleted(address);
    }

    @Override
    public void ended(Refusal why) {
        plugin.ended(why);
        connection.close();
    }

    @Override
    public String protocol() {
        return protocol;
    }

    @Override
    public @Nullable Dialect dialect() {
        return dialect;
    }

    @Override
    public String peer() {
        return connection.peer();
    }

    @Override
    public Identity identity() {
        return identity;
    }

    @Override
    public void beforeAnswer() {
        connection.batches().enterPlugin();
    }

    @Override
    public void flush() {
        connection.batches().end(true);
    }

    // A broken socket may still have input to read, but nothing more should be delivered into it.
    @Override
    public boolean congested() {
        return output.congested() || output.broken();
    }

    @Override
    public void holdInput(boolean hold) {
        gate.holdForKernel(hold);
        if (!hold) {
            connection.batches().end(true);
        }
    }

    @Override
    public void failed(Throwable problem) {
        connection.failed(problem);
    }
}

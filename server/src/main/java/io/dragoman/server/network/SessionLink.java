package io.dragoman.server.network;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.access.Identity;
import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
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
    /** What a closed link lets go of. A stored session's deliveries refer to it for as long as their client is away. */
    private record Ends(ClientConnection connection, Gate gate, Output output, SessionListener plugin) {}

    private final String peer;
    private final Identity identity;
    private @Nullable Ends ends;
    private @Nullable SessionHandle handle;

    // Asked of the plugin beforehand, because the kernel asks on its own thread, where a fault would stop the broker.
    private String protocol = "";
    private @Nullable Dialect dialect;

    SessionLink(
            ClientConnection connection,
            String peer,
            Gate gate,
            Output output,
            Identity identity,
            SessionListener plugin) {
        this.ends = new Ends(connection, gate, output, plugin);
        this.peer = peer;
        this.identity = identity;
    }

    void open(NetworkLoop loop, SessionOptions options) {
        Protocol spoken = requireNonNull(requireNonNull(ends).connection.protocol());
        protocol = spoken.name();
        Dialect own = ends.plugin.dialect();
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
        if (ends != null) {
            ends.plugin.ended(why);
        }
    }

    void close() {
        if (handle != null) {
            handle.close();
        }
        if (ends != null) {
            // As a task, because a batch that is under way must still be flushed.
            ends.connection.pipeline().channel().eventLoop().execute(() -> ends = null);
        }
    }

    @Override
    public void opened(Session session, boolean resumed) {
        if (ends != null) {
            SessionListener plugin = ends.plugin;
            ends.gate.answered(() -> plugin.opened(session, resumed));
        }
    }

    @Override
    public void deliver(SessionDelivery delivery) {
        if (ends != null) {
            ends.plugin.deliver(delivery);
        }
    }

    @Override
    public void deleted(Address address) {
        if (ends != null) {
            ends.plugin.deleted(address);
        }
    }

    @Override
    public void demanded(AddressPattern pattern, long demand) {
        if (ends != null) {
            ends.plugin.demanded(pattern, demand);
        }
    }

    @Override
    public void ended(Refusal why) {
        tellOfEnd(why);
        if (ends != null) {
            ends.connection.close();
        }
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
        return peer;
    }

    @Override
    public Identity identity() {
        return identity;
    }

    @Override
    public void beforeAnswer() {
        if (ends != null) {
            ends.connection.batches().enterPlugin();
        }
    }

    @Override
    public void flush() {
        if (ends != null) {
            ends.connection.batches().end(true);
        }
    }

    // A broken socket may still have input to read, but nothing more should be delivered into it.
    @Override
    public boolean congested() {
        return ends == null || ends.output.congested() || ends.output.broken();
    }

    @Override
    public void holdInput(boolean hold) {
        if (ends != null) {
            ends.gate.holdForKernel(hold);
        }
        if (!hold) {
            flush();
        }
    }

    @Override
    public void failed(Throwable problem) {
        if (ends != null) {
            ends.connection.failed(problem);
        }
    }
}

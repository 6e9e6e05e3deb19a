package io.dragoman.admin;

import io.dragoman.kernel.Inspector;
import io.netty.channel.Channel;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/**
 * Serves the connections of the admin port, which its host accepts on a thread that is not the kernel's. The HTTP and
 * JSON classes load with the first connection, and so cost the start nothing.
 */
public final class AdminApi {
    static final int MAX_CONNECTIONS = 128;

    private final Inspector inspector;
    private final Guard guard;
    private final BooleanSupplier serving;
    private final AtomicInteger connections = new AtomicInteger();

    /**
     * Describes one broker's admin port.
     *
     * @param address what the port is bound to, which decides the host names that requests may give
     * @param serving whether the broker has started and is neither stopping nor failed
     */
    public AdminApi(Inspector inspector, InetSocketAddress address, Operators operators, BooleanSupplier serving) {
        this.inspector = inspector;
        this.guard = new Guard(address, operators);
        this.serving = serving;
    }

    /** Takes over a connection that has just been accepted. Call it on that connection's event loop. */
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing is left to do if closing fails.
    public void serve(Channel connection) {
        connection.closeFuture().addListener(closed -> connections.decrementAndGet());
        if (connections.incrementAndGet() > MAX_CONNECTIONS) {
            connection.close();
        } else {
            Exchange.start(connection, guard, new Resources(inspector, serving, connection.eventLoop()));
        }
    }
}

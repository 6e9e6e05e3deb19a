package io.dragoman.server.network;

import io.dragoman.server.config.Configuration;
import io.dragoman.server.config.Listener;
import io.dragoman.server.config.TlsIdentity;
import io.dragoman.server.config.Units;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Remembers which port has which {@link Certificates}, so that all can be replaced together. Any thread may use it. */
final class PortCertificates {
    /** The address is as it was configured, so several may have the port 0. */
    private record Port(InetSocketAddress address, @Nullable Certificates certificates) {}

    private final List<Port> listeners = new ArrayList<>();
    private @Nullable Certificates admin;

    /** Null for a listener without TLS. */
    synchronized @Nullable Certificates forListener(Listener listener) throws IOException {
        Port port = new Port(listener.address(), listener.tls() == null ? null : new Certificates(listener.tls()));
        listeners.add(port);
        return port.certificates();
    }

    synchronized @Nullable Certificates forAdmin(@Nullable TlsIdentity identity) throws IOException {
        admin = identity == null ? null : new Certificates(identity);
        return admin;
    }

    /** A listener that the new configuration lacks keeps its certificates. */
    synchronized Runnable prepare(Configuration next) throws IOException {
        List<Runnable> changes = new ArrayList<>();
        List<Listener> unmatched = new ArrayList<>(next.listeners());
        for (Port port : listeners) {
            int index = unmatched.stream().map(Listener::address).toList().indexOf(port.address());
            if (index >= 0) {
                TlsIdentity identity = unmatched.remove(index).tls();
                changes.add(prepare(Units.format(port.address()), port.certificates(), identity));
            }
        }
        changes.add(prepare("the admin port", admin, next.adminTls()));
        return () -> changes.forEach(Runnable::run);
    }

    private static Runnable prepare(String port, @Nullable Certificates current, @Nullable TlsIdentity next)
            throws IOException {
        if (current != null && next != null) {
            return current.prepare(next);
        }
        if (current != null || next != null) {
            throw new IOException("turning TLS " + (next == null ? "off" : "on") + " for " + port + " needs a restart");
        }
        return () -> {};
    }
}

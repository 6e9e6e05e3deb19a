package io.dragoman.interop.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps a broker's ports from being handed to another process while it restarts.
 *
 * <p>Linux gives out no port that a socket is bound to, yet lets a server that names the port listen on it as long as
 * that socket does not listen itself. Other systems would refuse the server too, so there this does nothing.
 */
public final class PortReservation {
    private static final boolean POSSIBLE = System.getProperty("os.name").equals("Linux");

    private final List<Socket> placeholders = new ArrayList<>();

    /** A port that nothing listens on, for a server that must be named before it starts. */
    public int holdAny() {
        try {
            Socket placeholder = new Socket();
            placeholders.add(placeholder);
            placeholder.setReuseAddress(true);
            placeholder.bind(new InetSocketAddress(Broker.HOST, 0));
            int port = placeholder.getLocalPort();
            if (!POSSIBLE) {
                placeholder.close();
            }
            return port;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void hold(int port) {
        if (!POSSIBLE || port == 0) {
            return;
        }
        try {
            Socket placeholder = new Socket();
            placeholders.add(placeholder);
            placeholder.setReuseAddress(true);
            placeholder.bind(new InetSocketAddress(Broker.HOST, port));
        } catch (BindException taken) {
            // A test may have taken it on purpose. If not, the next start says so.
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void release() {
        try {
            for (Socket placeholder : placeholders) {
                placeholder.close();
            }
            placeholders.clear();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

package io.dragoman.testkit;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Relays TCP connections. It can split what the client sends. */
final class StreamRelay extends Relay {
    private static final int BUFFER_BYTES = 16 << 10;

    private final InetSocketAddress broker;
    private final ServerSocket listener;
    private final boolean byteByByte;
    private boolean brokerHungUp;

    StreamRelay(InetSocketAddress broker, boolean byteByByte) throws IOException {
        this.broker = broker;
        this.byteByByte = byteByByte;
        listener = own(new ServerSocket(0, 0, broker.getAddress()));
        inBackground(this::accept);
    }

    @Override
    InetSocketAddress address() {
        return new InetSocketAddress(broker.getAddress(), listener.getLocalPort());
    }

    synchronized boolean hasBrokerHungUp() {
        return brokerHungUp;
    }

    private void accept() throws IOException {
        while (!isClosed()) {
            Socket client = own(listener.accept());
            Socket server = own(new Socket(broker.getAddress(), broker.getPort()));
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            inBackground(() -> toBroker(client, server));
            inBackground(() -> toClient(server, client));
        }
    }

    private void toBroker(Socket client, Socket server) throws IOException {
        byte[] buffer = new byte[byteByByte ? 1 : BUFFER_BYTES];
        try {
            InputStream in = client.getInputStream();
            for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
                record(buffer, length);
                server.getOutputStream().write(buffer, 0, length);
                if (byteByByte) {
                    // Otherwise the bytes would join again in the broker's socket.
                    LockSupport.parkNanos(TimeUnit.MICROSECONDS.toNanos(100));
                }
            }
        } finally {
            server.shutdownOutput();
        }
    }

    private void toClient(Socket server, Socket client) throws IOException, InterruptedException {
        byte[] buffer = new byte[BUFFER_BYTES];
        try (client) {
            InputStream in = server.getInputStream();
            for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
                awaitResumption();
                client.getOutputStream().write(buffer, 0, length);
            }
        } finally {
            synchronized (this) {
                brokerHungUp = true;
            }
        }
    }
}

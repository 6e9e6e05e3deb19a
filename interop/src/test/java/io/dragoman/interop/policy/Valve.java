package io.dragoman.interop.policy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.dragoman.interop.support.Broker;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.regex.Pattern;

/**
 * A relay for one connection to the broker. Shutting it makes any client library a client that has stopped reading, and
 * it shows what the broker said where a library does not.
 */
final class Valve implements AutoCloseable {
    private static final int BUFFER_BYTES = 16 << 10;

    private final ServerSocket door = new ServerSocket(0, 1, InetAddress.getByName(Broker.HOST));
    private final Socket toBroker = new Socket();
    private final StringBuilder latestFromClient = new StringBuilder();
    private final StringBuilder latestFromBroker = new StringBuilder();
    private long allowedBytes = Long.MAX_VALUE;
    private volatile boolean hungUp;

    Valve(Broker broker) throws IOException {
        toBroker.setReceiveBufferSize(4 * BUFFER_BYTES);
        toBroker.setTcpNoDelay(true);
        toBroker.connect(new InetSocketAddress(Broker.HOST, broker.port()));
        inBackground(this::relay);
    }

    int port() {
        return door.getLocalPort();
    }

    /** Lets about this many more of the broker's bytes through. */
    synchronized void allow(long bytes) {
        allowedBytes = bytes;
        notifyAll();
    }

    synchronized boolean clientSaid(String text) {
        return latestFromClient.indexOf(text) >= 0;
    }

    synchronized boolean brokerSaid(String regex) {
        return Pattern.compile(regex).matcher(latestFromBroker).find();
    }

    boolean hasHungUp() {
        return hungUp;
    }

    /** Breaks the connection. */
    @Override
    public void close() throws IOException {
        hungUp = true;
        door.close();
        toBroker.close();
        allow(Long.MAX_VALUE);
    }

    private void relay() {
        try (Socket toClient = door.accept()) {
            toClient.setTcpNoDelay(true);
            inBackground(() -> relayRequests(toClient));
            byte[] buffer = new byte[BUFFER_BYTES];
            for (int count; (count = toBroker.getInputStream().read(buffer)) > 0; ) {
                awaitAllowance(count);
                remember(latestFromBroker, buffer, count);
                toClient.getOutputStream().write(buffer, 0, count);
            }
        } catch (IOException | InterruptedException broken) {
            // A reset ends the connection as a close does.
        }
        hungUp = true;
    }

    private void relayRequests(Socket toClient) {
        try {
            byte[] buffer = new byte[BUFFER_BYTES];
            for (int count; (count = toClient.getInputStream().read(buffer)) > 0; ) {
                toBroker.getOutputStream().write(buffer, 0, count);
                remember(latestFromClient, buffer, count);
            }
            toBroker.shutdownOutput();
        } catch (IOException broken) {
            // The other direction notices too.
        }
    }

    private synchronized void awaitAllowance(int bytes) throws InterruptedException {
        while (allowedBytes <= 0) {
            wait();
        }
        allowedBytes -= bytes;
    }

    private synchronized void remember(StringBuilder latest, byte[] bytes, int count) {
        latest.delete(0, Math.max(0, latest.length() - BUFFER_BYTES)).append(new String(bytes, 0, count, ISO_8859_1));
    }

    static void inBackground(Runnable task) {
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
    }
}

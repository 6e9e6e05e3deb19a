package io.dragoman.interop.support;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A TCP proxy to one loopback port, which a test can unplug. Each direction of a connection has a thread.
 *
 * <p>While it is unplugged nothing passes, not even a connection's end, and neither side is told. What was sent meanwhile
 * arrives late once it is plugged in again, as it does over TCP.
 */
public final class Cable implements AutoCloseable {
    private static final int BUFFER_BYTES = 64 << 10;

    private final int farPort;
    private final ServerSocket listener;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final AtomicLong carriedBytes = new AtomicLong();
    private boolean unplugged;
    private volatile boolean losesNear;
    private volatile boolean losesFar;

    public Cable(int farPort) {
        this.farPort = farPort;
        try {
            listener = new ServerSocket(0, 0, InetAddress.getByName(Broker.HOST));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        inBackground(this::acceptAll);
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** In both directions. */
    public long carriedBytes() {
        return carriedBytes.get();
    }

    public synchronized void unplug() {
        unplugged = true;
    }

    public synchronized void plugIn() {
        unplugged = false;
        notifyAll();
    }

    /** Ends its connections, and loses what they had under way. */
    public void breakConnections() {
        sockets.forEach(this::discard);
        losesNear = false;
        losesFar = false;
    }

    /** Loses what the side that connected sends, until its connections are broken. */
    public void loseFromNear() {
        losesNear = true;
    }

    /** The same for the other side. */
    public void loseFromFar() {
        losesFar = true;
    }

    @Override
    public void close() {
        discard(listener);
        breakConnections();
        plugIn();
    }

    private void acceptAll() {
        try {
            while (true) {
                Socket near = listener.accept();
                sockets.add(near);
                inBackground(() -> serve(near));
            }
        } catch (IOException closed) {
            breakConnections();
        }
    }

    private void serve(Socket near) {
        awaitPlugged();
        try {
            Socket far = new Socket(Broker.HOST, farPort);
            sockets.add(far);
            inBackground(() -> carry(far, near, true));
            carry(near, far, false);
        } catch (IOException refused) {
            discard(near);
        }
    }

    private void carry(Socket from, Socket to, boolean fromFar) {
        try {
            to.setTcpNoDelay(true);
            byte[] buffer = new byte[BUFFER_BYTES];
            for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
                awaitPlugged();
                to.getOutputStream().write(buffer, 0, (fromFar ? losesFar : losesNear) ? 0 : count);
                carriedBytes.addAndGet(count);
            }
        } catch (IOException broken) {
            // A reset ends the connection as a close does.
        }
        awaitPlugged();
        discard(from);
        discard(to);
    }

    private synchronized void awaitPlugged() {
        try {
            while (unplugged) {
                wait();
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void discard(Closeable socket) {
        sockets.remove(socket);
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void inBackground(Runnable task) {
        Thread thread = new Thread(task, "cable");
        thread.setDaemon(true);
        thread.start();
    }
}

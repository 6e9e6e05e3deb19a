package io.dragoman.testkit;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stands between one client and the broker, on loopback and with threads of its own. Any thread may use it. */
abstract class Relay {
    /** Only the start of a conversation is ever replayed. */
    private static final int MAX_RECORDED_BYTES = 64 << 10;

    private static final Logger LOG = LoggerFactory.getLogger(ProtocolConformance.class);

    private final List<byte[]> recording = new ArrayList<>();
    private final List<Closeable> sockets = new ArrayList<>();
    private int recordedBytes;
    private boolean stalled;
    private boolean holding;
    private boolean closed;

    /** A thread's job, which ends with an exception when its socket does. */
    interface Job {
        void run() throws IOException, InterruptedException;
    }

    /** Where the client connects. */
    abstract InetSocketAddress address();

    synchronized List<byte[]> recording() {
        return List.copyOf(recording);
    }

    /** From now on the client gets nothing, as if its network had stopped. */
    synchronized void stall() {
        stalled = true;
    }

    synchronized void resume() {
        stalled = false;
        holding = false;
        notifyAll();
    }

    /** Whether the broker has written something since the stall began. */
    synchronized boolean isHolding() {
        return holding;
    }

    /** Drops the connection, with no word to either end. */
    synchronized void close() {
        closed = true;
        for (Closeable socket : sockets) {
            try {
                socket.close();
            } catch (IOException alreadyBroken) {
                LOG.debug("A relay's socket did not close", alreadyBroken);
            }
        }
        sockets.clear();
        notifyAll();
    }

    final synchronized boolean isClosed() {
        return closed;
    }

    /** The socket is closed with the relay. */
    final synchronized <T extends Closeable> T own(T socket) {
        sockets.add(socket);
        if (closed) {
            close();
        }
        return socket;
    }

    final synchronized void record(byte[] buffer, int length) {
        if (recordedBytes < MAX_RECORDED_BYTES) {
            recordedBytes += length;
            recording.add(Arrays.copyOf(buffer, length));
        }
    }

    final synchronized void awaitResumption() throws InterruptedException {
        while (stalled && !isClosed()) {
            holding = true;
            wait();
        }
    }

    static void inBackground(Job job) {
        Runnable untilItEnds = () -> {
            try {
                job.run();
            } catch (IOException | InterruptedException end) {
                LOG.trace("A relay's socket has ended", end);
            }
        };
        Thread thread = new Thread(untilItEnds, "dragoman-test-relay");
        thread.setDaemon(true);
        thread.start();
    }
}

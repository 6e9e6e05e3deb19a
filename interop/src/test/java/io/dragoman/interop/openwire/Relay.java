package io.dragoman.interop.openwire;

import io.dragoman.interop.support.Broker;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;

/** Stands between clients and a broker, to lose an answer. Each direction of a connection has a thread. */
final class Relay implements AutoCloseable {
    private final Broker broker;
    private final ServerSocket listener;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicReference<Runnable> loss = new AtomicReference<>();

    Relay(Broker broker) throws IOException {
        this.broker = broker;
        listener = new ServerSocket(0, 0, InetAddress.getByName(Broker.HOST));
        threads.submit((Callable<Void>) this::acceptAll);
    }

    int port() {
        return listener.getLocalPort();
    }

    /** Drops what the broker writes next, runs the task, and then cuts that connection. */
    void loseNextAnswer(Runnable task) {
        loss.set(task);
    }

    boolean hasLostIt() {
        return loss.get() == null;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdown();
    }

    private Void acceptAll() throws IOException {
        while (true) {
            Socket client = listener.accept();
            threads.submit(() -> serve(client));
        }
    }

    private Void serve(Socket client) throws IOException {
        try (client;
                Socket server = new Socket(Broker.HOST, broker.port())) {
            threads.submit(() -> {
                try (server) {
                    return client.getInputStream().transferTo(server.getOutputStream());
                }
            });
            byte[] buffer = new byte[8192];
            int length;
            while ((length = server.getInputStream().read(buffer)) > 0) {
                Runnable task = loss.getAndSet(null);
                if (task != null) {
                    task.run();
                    break;
                }
                client.getOutputStream().write(buffer, 0, length);
            }
        }
        return null;
    }
}

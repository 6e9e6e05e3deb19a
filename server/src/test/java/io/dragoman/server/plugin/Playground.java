package io.dragoman.server.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.server.Dragoman;
import io.dragoman.server.PluginStatus;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A broker in this process whose jars and settings a test changes, and clients for the sample protocol. */
final class Playground implements AutoCloseable {
    private static final int PATIENCE_MILLIS = 30_000;

    private final Path folder;
    private final List<Socket> sockets = new ArrayList<>();
    private Dragoman broker;

    /** One connection, which has said which protocol it speaks. */
    record Caller(Socket socket, BufferedReader input) {
        Caller say(String line) throws IOException {
            socket.getOutputStream().write((line + "\n").getBytes(UTF_8));
            return this;
        }

        /** Null once the broker has closed the connection, to which it then hangs up too. */
        String hear() throws IOException {
            String line = input.readLine();
            if (line == null) {
                socket.close();
            }
            return line;
        }

        String ask(String line) throws IOException {
            return say(line).hear();
        }

        /** Has it hang up as soon as the broker does, so that a swap need not wait for it. */
        List<String> hearAll() throws IOException {
            List<String> lines = new ArrayList<>();
            for (String line = hear(); line != null; line = hear()) {
                lines.add(line);
            }
            return lines;
        }
    }

    Playground(Path folder) {
        this.folder = folder;
    }

    Dragoman start(String toml) throws IOException {
        broker = Dragoman.builder()
                .onFreePorts()
                .configuration(configure(toml))
                .pluginsFolder(folder)
                .start();
        return broker;
    }

    Path configure(String toml) throws IOException {
        String store = toml.contains("[store]") ? "" : "\n[store]\ntype = 'memory'";
        return Files.writeString(folder.resolve("dragoman.toml"), toml + store);
    }

    /** Returns once a running broker has taken it up. */
    void put(String name, PluginJar jar) throws IOException {
        jar.writeTo(file(name));
        rescan();
    }

    void remove(String name) throws IOException {
        Files.delete(file(name));
        rescan();
    }

    Path file(String name) {
        return folder.resolve(name + ".jar");
    }

    List<String> listing() {
        return broker.plugins().stream().map(PluginStatus::toString).toList();
    }

    Caller call(String protocol) throws IOException {
        return call(protocol, broker.listenerAddresses().get(0));
    }

    Caller call(String protocol, InetSocketAddress address) throws IOException {
        return connect(address).say(protocol);
    }

    /** One that has an anonymous session. */
    Caller enter(String protocol) throws IOException {
        Caller caller = call(protocol);
        assertThat(caller.ask("hello")).startsWith("welcome");
        return caller;
    }

    Caller connect(InetSocketAddress address) throws IOException {
        Socket socket = new Socket(address.getAddress(), address.getPort());
        sockets.add(socket);
        socket.setSoTimeout(PATIENCE_MILLIS);
        socket.setTcpNoDelay(true);
        return new Caller(socket, new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)));
    }

    /** The admin port's answer, from its status line on. */
    String http(String method, String path, String json) throws IOException {
        String head = "%s %s HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nContent-Type: application/json\r\n"
                + "Content-Length: %d\r\n\r\n";
        Caller admin = connect(broker.adminAddress());
        admin.socket.getOutputStream().write((head.formatted(method, path, json.length()) + json).getBytes(UTF_8));
        return String.join("\n", admin.hearAll());
    }

    @Override
    public void close() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
        if (broker != null) {
            broker.close();
            assertThat(broker.failure().toCompletableFuture()).isNotDone();
        }
    }

    private void rescan() {
        if (broker != null) {
            broker.rescanPlugins();
        }
    }
}

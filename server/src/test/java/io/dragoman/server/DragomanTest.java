package io.dragoman.server;

import static io.dragoman.server.Embedded.PATIENCE;
import static io.dragoman.server.Embedded.inMemory;
import static io.dragoman.server.Embedded.result;
import static io.dragoman.server.Embedded.text;
import static io.dragoman.server.Embedded.texts;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A broker inside another program, where no exit of the process cleans up after it. */
class DragomanTest {
    @RegisterExtension
    final CapturedLog log = new CapturedLog();

    @TempDir
    Path folder;

    @Test
    void closingFreesThePortsAndTheDataFolder() throws IOException {
        Dragoman first = onPorts(0, 0).start();
        int listener = first.listenerAddresses().get(0).getPort();
        int admin = first.adminAddress().getPort();
        first.close();
        first.close();
        try (Dragoman second = onPorts(listener, admin).start()) {
            assertThat(second.listenerAddresses()).isEqualTo(first.listenerAddresses());
        }
        assertThat(first.failure().toCompletableFuture()).isNotDone();
    }

    @Test
    void aFailedStartLeavesNothingBehind() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThatThrownBy(onPorts(0, taken.getLocalPort())::start)
                    .isInstanceOf(StartupException.class)
                    .hasMessageContaining("admin.bind");
        }
        try (Dragoman broker = onPorts(0, 0).start()) {
            assertThat(broker.protocols()).isEmpty();
        }
        assertThat(log.lines()).singleElement().asString().contains("holds no working protocol jar");
    }

    @Test
    void freePortsOverruleTheTextWhoseMistakesAreNamedByLine() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String port = "bind = '127.0.0.1:" + taken.getLocalPort() + "'\n";
            try (Dragoman broker = inMemory("[[listener]]\n" + port + "[[listener]]\n" + port + "[admin]\n" + port)
                    .start()) {
                assertThat(broker.listenerAddresses()).hasSize(2).doesNotHaveDuplicates();
                assertThatThrownBy(broker::reload).hasMessageContaining("without a configuration file");
            }
        }
        assertThatThrownBy(inMemory("[limits]\nmax_mesage_size = 1")::start)
                .isInstanceOf(StartupException.class)
                .hasMessageStartingWith("the settings:2: limits.max_mesage_size: unknown key");
    }

    @Test
    void twoBrokersShareNoMessageMetricOrBeanAndOneOutlivesTheOther() throws Exception {
        MBeanServer beans = ManagementFactory.getPlatformMBeanServer();
        ObjectName queues = new ObjectName("io.dragoman:type=Queue,*");
        try (Dragoman second = inMemory("").start();
                Client atSecond = second.connect()) {
            try (Dragoman first = inMemory("").start();
                    Client atFirst = first.connect()) {
                atFirst.sendAll(List.of(text("queue://q", "first"), text("queue://q", "first")));
                atSecond.send(text("queue://q", "second"));

                assertThat(metrics(first)).containsPattern("received_total.protocol=.embedded.. 2");
                assertThat(metrics(second)).containsPattern("received_total.protocol=.embedded.. 1");
                await().atMost(PATIENCE)
                        .until(() -> beans.queryNames(queues, null).size() == 2);
            }

            assertThat(beans.queryNames(queues, null))
                    .singleElement()
                    .asString()
                    .contains(":" + second.adminAddress().getPort());
            atSecond.send(text("queue://q", "marker"));
            assertThat(texts(atSecond.subscribe("queue://q"), 2)).containsExactly("second", "marker");
        }
        assertThat(beans.queryNames(new ObjectName("io.dragoman:*"), null)).isEmpty();
    }

    @Test
    void closingLeavesNoThreadAndNoChangeToTheJvm() throws Exception {
        inMemory("").start().close(); // Libraries may set themselves up once.
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        Object properties = System.getProperties().clone();
        List<String> running;
        try (Dragoman broker = onPorts(0, 0).start()) {
            Client unclosed = broker.connect();
            unclosed.subscribe("queue://echo")
                    .listen(asked -> unclosed.send(asked.reply().build()));
            unclosed.request(
                    text("queue://echo", "").toBuilder().persistent(true).build(), PATIENCE);
            result(unclosed.sendAsync(text("queue://q", "")));
            metrics(broker);
            running = threadsSince(before);
        }

        assertThat(running).contains("dragoman-local", "dragoman-inbox", "dragoman-client", "dragoman-journal");
        await().atMost(PATIENCE)
                .pollInSameThread()
                .untilAsserted(() -> assertThat(threadsSince(before)).isEmpty());
        assertThat(System.getProperties()).isEqualTo(properties);
    }

    @Test
    void aFailureEndsAllThatWaitsAndIsToldWhereTheBrokerCanBeClosed() throws Exception {
        try (Dragoman broker = Dragoman.builder()
                        .onFreePorts()
                        .configurationText("[[policy]]\nmatch = 'queue://full'\nmax_messages = 1")
                        .dataFolder(folder)
                        .start();
                Client client = broker.connect()) {
            client.send(text("queue://full", "fills it"));
            CompletableFuture<Void> held = client.sendAsync(text("queue://full", "waits"));
            Inbox inbox = client.subscribe("queue://empty");
            CompletionStage<String> closed = broker.failure().thenApply(cause -> {
                broker.close();
                return Thread.currentThread().getName();
            });
            Files.delete(folder.resolve("lock"));

            assertThat(result(closed)).isEqualTo("dragoman-failure");
            assertThatThrownBy(() -> result(held)).hasMessageContaining("the broker has failed");
            assertThatThrownBy(() -> inbox.receive(PATIENCE)).hasMessageContaining("the broker has failed");
            assertThat(result(client.ended()).description()).contains("store can no longer be used");
            assertThatThrownBy(broker::connect).isInstanceOf(RefusedException.class);
        }
    }

    private static List<String> threadsSince(Set<Thread> before) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !before.contains(thread))
                .map(Thread::getName)
                .toList();
    }

    private static String metrics(Dragoman broker) throws IOException {
        try (Socket socket = new Socket(
                InetAddress.getLoopbackAddress(), broker.adminAddress().getPort())) {
            socket.getOutputStream()
                    .write("GET /metrics HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n".getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    private Dragoman.Builder onPorts(int listener, int admin) throws IOException {
        String toml = "[[listener]]\nbind = '127.0.0.1:%d'\n[admin]\nbind = '127.0.0.1:%d'".formatted(listener, admin);
        return Dragoman.builder()
                .configuration(Files.writeString(folder.resolve("dragoman.toml"), toml))
                .dataFolder(folder.resolve("data"))
                .pluginsFolder(folder);
    }
}

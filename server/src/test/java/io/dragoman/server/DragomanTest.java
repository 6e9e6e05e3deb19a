package io.dragoman.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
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

    private Dragoman.Builder onPorts(int listener, int admin) throws IOException {
        String toml = "[[listener]]\nbind = '127.0.0.1:%d'\n[admin]\nbind = '127.0.0.1:%d'".formatted(listener, admin);
        return Dragoman.builder()
                .configuration(Files.writeString(folder.resolve("dragoman.toml"), toml))
                .dataFolder(folder.resolve("data"))
                .pluginsFolder(folder);
    }
}

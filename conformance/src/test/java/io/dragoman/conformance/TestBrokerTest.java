package io.dragoman.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.server.Received;
import io.dragoman.testkit.TestBroker;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class TestBrokerTest {
    private static final Path STOMP = Bundled.jar("stomp");

    @RegisterExtension
    static final TestBroker SHARED = new TestBroker();

    @RegisterExtension
    final TestBroker own = new TestBroker().withPlugin(STOMP).withConfiguration("""
            [[route]]
            from = "queue://in"
            to = "queue://out"
            """);

    @Test
    void itServesItsPluginWithItsSettings() throws Exception {
        try (Socket socket =
                new Socket(own.address().getAddress(), own.address().getPort())) {
            socket.getOutputStream().write("CONNECT\n\n\0SEND\ndestination:/queue/in\n\nrouted\0".getBytes(UTF_8));

            Received received = own.connect()
                    .subscribe("queue://out")
                    .receive(Duration.ofSeconds(30))
                    .orElseThrow();

            assertThat(received.message().body().content().text()).isEqualTo("routed");
        }
    }

    @Test
    void aJarComesAndGoesAndABrokenOneIsReported(@TempDir Path folder) throws IOException {
        SHARED.install(STOMP);
        assertThat(SHARED.dragoman().protocols()).containsExactly("stomp");
        SHARED.remove(STOMP);
        assertThat(SHARED.dragoman().protocols()).isEmpty();
        assertThat(own.dragoman().protocols()).containsExactly("stomp");

        Path broken = Files.writeString(folder.resolve("broken.jar"), "no jar");
        assertThatThrownBy(() -> SHARED.install(broken)).hasMessageContaining("the plugin broken.jar failed: ");
        SHARED.remove(broken);
    }

    @Test
    void oneThatIsNotRegisteredSaysSo() {
        assertThatThrownBy(new TestBroker()::address).hasMessageContaining("@RegisterExtension");
    }
}

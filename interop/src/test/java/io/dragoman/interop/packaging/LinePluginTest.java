package io.dragoman.interop.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Checkout;
import io.dragoman.interop.support.RawSocket;
import io.dragoman.interop.support.StandaloneProject;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example plugin, built and used as docs/plugins.md tells its reader to. */
@Tag("system")
class LinePluginTest {
    @Test
    void itBuildsAloneAndServesOnceDroppedIntoARunningBroker(@TempDir Path folder) throws Exception {
        Path built = StandaloneProject.build("examples/plugin-line", folder, "package");
        assertThat(built.resolve("target/surefire-reports/example.line.LineConformanceTest.txt"))
                .content()
                .containsPattern("Tests run: [1-9]\\d, Failures: 0, Errors: 0, Skipped: 7");
        Path plugins = Files.createDirectory(folder.resolve("plugins"));
        Files.copy(Checkout.pluginJar("mqtt"), plugins.resolve("mqtt.jar"));

        try (Broker broker = new Broker().plugins(plugins).start()) {
            Files.copy(built.resolve("target/plugin-line-1.0.0.jar"), plugins.resolve("plugin-line-1.0.0.jar"));
            broker.awaitLog("Added the plugin line 1.0.0");

            try (RawSocket line = broker.socket()) {
                line.sendText("HELLO\nSUB topic://sensors.*.temp\n");
                expect(line, "OK HELLO\nOK SUB topic://sensors.*.temp\n");
                Clients.publish(broker.port(), "sensors/7/temp", "21.5");
                expect(line, "MSG 1 topic://sensors.7.temp 21.5\n");
                line.sendText("ACK 1\nSEND queue://orders two teas\nBYE\n");
                assertThat(new String(line.awaitClose(), UTF_8)).isEqualTo("OK SEND queue://orders\n");
            }
            assertThat(broker.admin("/api/v1/queues/orders").get("depth").asInt())
                    .isOne();
            assertThat(broker.http("GET", "/metrics").body()).containsPattern("dragoman_plugin_line_clients_total 1");
        }
    }

    private static void expect(RawSocket line, String text) {
        assertThat(new String(line.read(text.length()), UTF_8)).isEqualTo(text);
    }
}

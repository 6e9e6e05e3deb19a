package io.dragoman.interop.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Checkout;
import io.dragoman.interop.support.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Runs the pages' own commands in a shell. Only the ports differ, and the folder that they write to. */
@Tag("system")
class WalkthroughTest {
    @RegisterExtension
    static final Broker BROKER = new Broker()
            .withoutLeakDetection()
            .config("[[route]]\nfrom = 'topic://sensors.>'\nto = 'queue://telemetry'");

    @TempDir
    Path folder;

    @BeforeEach
    void layOutACheckout() throws IOException {
        Files.createSymbolicLink(folder.resolve("bin"), Checkout.file("bin"));
        Files.createDirectory(folder.resolve("examples"));
        for (String example : List.of("examples/gateway.toml", "examples/receive.cpp")) {
            Files.copy(Checkout.file(example), folder.resolve(example));
        }
        Stream.of("orders", "telemetry").forEach(queue -> BROKER.http("DELETE", "/api/v1/queues/" + queue));
    }

    @Test
    void fromADeviceToACppApplication() {
        String script = Page.named("README.md").scriptWith("mosquitto_pub");
        assertThat(run(script)).isEqualTo(script.substring(script.indexOf("prints: ") + "prints: ".length()));
    }

    @Test
    void explain() {
        assertPrintsWhatItShows(Page.named("docs/commands.md").scriptWith("dragoman explain"));
    }

    @Test
    void sendAndReceive() throws IOException {
        Files.write(folder.resolve("image.bin"), new byte[] {-1, 0});
        String script = Page.named("docs/commands.md").scriptWith("one pizza");
        String endless = "bin/dragoman receive 'topic://sensors.>' --json\n";

        run(script.replace(endless, ""));
        assertThat(folder.resolve("order.txt")).hasContent("one pizza");

        try (Program listener = start("exec " + endless)) {
            await().atMost(Duration.ofMinutes(1)).until(() -> {
                run("mosquitto_pub -t sensors/7 -m heard");
                return listener.stdout().contains("\"heard\"");
            });
        }
    }

    @Test
    void stompFromAShell() {
        run(Page.named("docs/stomp.md").scriptWith("/dev/tcp"));
        assertThat(run("bin/dragoman receive queue://orders --count 1 --raw")).isEqualTo("hello");
    }

    @Test
    void mqttQueues() {
        String script = Page.named("docs/mqtt.md").scriptWith("mosquitto_sub");
        assertThat(run("trap 'kill $!' EXIT\n" + script.replace("mosquitto_sub -t", "exec mosquitto_sub -t")))
                .contains("order 1\n");
    }

    @Test
    void theAdminApi() {
        BROKER.http("PUT", "/api/v1/queues/DLQ");
        assertPrintsWhatItShows(
                Page.named("docs/admin.md").scriptWith("/api/v1/messages").replace("\"moved\":3", "\"moved\":0"));
    }

    @Test
    void aCertificateForTrying() throws IOException {
        run(Page.named("docs/tls.md").scriptWith("openssl req"));
        Files.writeString(
                folder.resolve("tls.toml"), "[admin]\ntls = { certificate = 'fullchain.pem', key = 'privkey.pem' }");
        assertThat(run("bin/dragoman check tls.toml")).contains("is valid");
    }

    private void assertPrintsWhatItShows(String session) {
        List<String> printed = session.lines()
                .filter(line -> line.startsWith("$ "))
                .flatMap(line -> run(line.substring(2)).lines())
                .map(WalkthroughTest::squeezed)
                .toList();
        List<String> shown = session.lines()
                .filter(line -> !line.startsWith("$ ") && !line.strip().equals("..."))
                .map(WalkthroughTest::squeezed)
                .toList();
        assertThat(printed).containsSubsequence(shown);
    }

    private static String squeezed(String line) {
        return line.strip().replaceAll(" +", " ");
    }

    private String run(String script) {
        return start(script).input("").awaitExit().succeeded();
    }

    private Program start(String script) {
        String here = script.replaceAll("(?<=127\\.0\\.0\\.1[:/])(5672|61613)", "" + BROKER.port())
                .replace("localhost:8161", Broker.HOST + ":" + BROKER.adminPort())
                .replaceAll("mosquitto_[ps]ub", "$0 -p " + BROKER.port());
        return Program.start(
                Map.of("DRAGOMAN_SKIP_BUILD", "1", "DRAGOMAN_BROKER", Broker.HOST + ":" + BROKER.port()),
                "bash",
                "-ec",
                "cd \"$0\"\n" + here,
                folder);
    }
}

package io.dragoman.interop.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Checkout;
import io.dragoman.interop.support.Program;
import io.dragoman.interop.support.RawSocket;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an operator sees when starting the broker: the ready line, or one line of reason and an exit code. */
class CommandLineTest {
    private static final String FREE_PORTS = "[admin]\nbind = '127.0.0.1:0'\n[[listener]]\nbind = '127.0.0.1:0'\n";

    @TempDir
    Path folder;

    @Test
    void theExampleIsValid() {
        assertThat(Broker.command("check", Checkout.file("examples/gateway.toml"))
                        .succeeded())
                .endsWith("gateway.toml is valid.\n");
    }

    @Test
    void checkAndRunRefuseAMistakeAlike() throws IOException {
        String toml = FREE_PORTS + "[[route]]\nfrom = 'topic://a'\nto = 'topic://b'\n"
                + "[[route]]\nfrom = 'topic://b'\nto = 'topic://a'\n";
        Program.Result checked = Broker.command("check", file(toml));
        assertRefused(checked, 2, "cycle");
        assertThat(checked.stderr()).matches("\\Q" + file(toml) + "\\E:(7|10): route.to: .*\n");
        assertRefused(run(toml, folder.resolve("data")).awaitExit(), 2, checked.stderr());
        assertThat(folder.resolve("data")).doesNotExist();
    }

    @Test
    void helpNamesEachOptionAndAMisspeltOneIsRefused() {
        assertThat(Broker.command("run", "--help").succeeded()).contains("--config", "--data", "--plugins");
        Program.Result refused = Broker.command("run", "--confg", "x");
        assertThat(refused.exitCode()).isEqualTo(2);
        assertThat(refused.stderr()).contains("--config");
    }

    @Test
    void aTakenPortIsOneLine() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String address = "127.0.0.1:" + taken.getLocalPort();
            Program broker = run(FREE_PORTS + "[[listener]]\nbind = '" + address + "'", folder.resolve("data"));
            assertRefused(broker.awaitExit(), 1, "cannot listen on " + address + ": Address already in use");
        }
    }

    @Test
    void anUnwritableDataFolderIsOneLine() throws IOException {
        Path data = Files.createFile(folder.resolve("file")).resolve("data");
        assertRefused(run(FREE_PORTS, data).awaitExit(), 1, data.toString());
    }

    @Test
    void eachListenerServesItsOwnProtocols() throws IOException {
        Path data = folder.resolve("data");
        try (Program broker = run(FREE_PORTS + "[[listener]]\nbind = '127.0.0.1:0'\nprotocols = ['amqp']", data)) {
            Matcher ready = Pattern.compile("Dragoman ready: listening on 127.0.0.1:(\\d+), 127.0.0.1:(\\d+); "
                            + "admin on 127.0.0.1:\\d+; protocols: amqp, mqtt, openwire, stomp, xmpp\n")
                    .matcher(broker.awaitOutput("xmpp\n").stdout());
            assertThat(ready.matches()).as(broker.stdout()).isTrue();
            assertThat(broker.stderr()).isEmpty();

            try (RawSocket both = new RawSocket(Integer.parseInt(ready.group(1)));
                    RawSocket amqpOnly = new RawSocket(Integer.parseInt(ready.group(2)))) {
                assertThat(both.send(Mqtt.CONNECT).read(4)).isEqualTo(Mqtt.CONNACK);
                assertThat(amqpOnly.send(Mqtt.CONNECT).awaitClose()).isEmpty();
            }
            broker.awaitOutput("this port serves only amqp");
        }
    }

    @Test
    void aMissingOrBrokenJarCostsOnlyItsProtocol() throws IOException {
        Files.copy(Checkout.pluginJar("mqtt"), folder.resolve("mqtt.jar"));
        Files.writeString(folder.resolve("amqp.jar"), "not a jar");
        try (Broker broker = new Broker()
                        .plugins(folder)
                        .listener("protocols = ['amqp', 'mqtt']")
                        .start();
                RawSocket mqtt = Mqtt.connect(broker);
                RawSocket amqp = broker.socket()) {
            assertThat(amqp.sendHex("414d5150 00010000").awaitClose()).isEmpty();
            Mqtt.store(mqtt, "$queue/q", "x");
            assertThat(broker.log())
                    .contains("amqp.jar: it is not a complete jar", "does not serve amqp", "protocols: mqtt");
        }
    }

    private Path file(String toml) throws IOException {
        return Files.writeString(folder.resolve("dragoman.toml"), toml);
    }

    private Program run(String toml, Path data) throws IOException {
        return Broker.startCommand("run", "--config", file(toml), "--data", data);
    }

    private static void assertRefused(Program.Result result, int exitCode, String reason) {
        assertThat(result.stderr()).hasLineCount(1).contains(reason);
        assertThat(result.stdout()).isEmpty();
        assertThat(result.exitCode()).isEqualTo(exitCode);
    }
}

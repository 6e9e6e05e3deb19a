package io.dragoman.interop.bridge;

import static io.dragoman.interop.bridge.Application.MARKER;
import static io.dragoman.interop.bridge.Application.next;
import static io.dragoman.interop.bridge.Application.numbers;
import static io.dragoman.interop.bridge.Application.textOf;
import static io.dragoman.interop.bridge.Application.untilMarker;
import static io.dragoman.interop.bridge.Links.awaitConnected;
import static io.dragoman.interop.bridge.Links.awaitQueue;
import static io.dragoman.interop.bridge.Links.awaitStatus;
import static io.dragoman.interop.bridge.Links.bridge;
import static io.dragoman.interop.bridge.Links.forward;
import static io.dragoman.interop.bridge.Links.onDemand;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Cable;
import io.dragoman.interop.support.PortReservation;
import io.dragoman.interop.support.Program;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A bridge to a real Artemis. */
@Tag("system")
class ArtemisTest {
    private static final String SETTINGS = """
            <configuration xmlns="urn:activemq"><core xmlns="urn:activemq:core">
              <persistence-enabled>false</persistence-enabled>
              <security-enabled>false</security-enabled>
              <jmx-management-enabled>false</jmx-management-enabled>
              <max-disk-usage>-1</max-disk-usage>
              <acceptors><acceptor name="amqp">tcp://127.0.0.1:%d?protocols=AMQP</acceptor></acceptors>
              <address-settings>
                <address-setting match="#"><auto-delete-queues>false</auto-delete-queues></address-setting>
                <address-setting match="site.missing">
                  <auto-create-addresses>false</auto-create-addresses>
                  <auto-create-queues>false</auto-create-queues>
                </address-setting>
              </address-settings>
            </core></configuration>
            """;
    private static final PortReservation PORTS = new PortReservation();

    @TempDir
    static Path folder;

    private static Program artemis;
    private static int port;
    private static Cable cable;
    private static Broker broker;

    @BeforeAll
    static void start() throws IOException {
        Path home = Peers.home("artemis-latest");
        port = PORTS.holdAny();
        artemis = Program.start(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                "-XX:TieredStopAtLevel=1",
                "-Xmx256m",
                "-Dartemis.instance=" + folder,
                "-cp",
                home + "/classes:" + home + "/lib/*",
                "Launcher",
                Files.writeString(folder.resolve("broker.xml"), SETTINGS.formatted(port)));
        cable = new Cable(port);
        broker = Links.broker()
                .config(bridge("artemis", "amqp", cable.port(), "")
                        + forward("out", "queue://out.*", "queue://site.*")
                        + forward("in", "queue://in", "queue://for-site")
                        + forward("both", "topic://news.>", "topic://world.>")
                        + bridge("demanding", "amqp", port, "")
                        + onDemand("queue://work"))
                .start();
    }

    @BeforeEach
    void awaitTheLink() {
        awaitConnected(broker, "artemis");
    }

    @AfterAll
    static void stop() {
        cable.close();
        artemis.close();
        PORTS.release();
        broker.close();
    }

    @Test
    void storesAndForwardsQueuesBothWaysInOrder() throws JMSException {
        try (Application here = new Application(broker);
                Application there = new Application(port, null)) {
            MessageConsumer orders = there.consumer("queue://site.orders");
            cable.unplug();
            cable.breakConnections();
            here.send("queue://out.orders", numbers(0, 1500), Map.of());
            here.send("queue://out.orders", "x".repeat(300_000), MARKER);
            there.send("queue://for-site", numbers(0, 1500), Map.of());
            there.send("queue://for-site", "y".repeat(300_000), MARKER);
            awaitQueue(broker, "out.orders", "depth", 1502);
            cable.plugIn();

            for (List<String> texts : List.of(untilMarker(orders), untilMarker(here.consumer("queue://in")))) {
                assertThat(texts.subList(0, texts.size() - 1)).isEqualTo(numbers(0, 1500));
                assertThat(texts.get(1500).length()).isEqualTo(300_000);
            }
            awaitQueue(broker, "out.orders", "depth", 0);
        }
    }

    @Test
    void topicsGoBothWaysAcrossAnOutageAndDoNotEcho() throws JMSException {
        try (Application here = new Application(broker);
                Application there = new Application(port, null)) {
            MessageConsumer near = here.consumer("topic://news.a.b");
            MessageConsumer far = there.consumer("topic://world.a.b");
            cable.unplug();
            cable.breakConnections();
            here.send("topic://news.a.b", "from here");
            there.send("topic://world.a.b", "from there");
            cable.plugIn();
            assertThat(List.of(textOf(next(far)), textOf(next(far)))).containsExactly("from there", "from here");
            there.send("topic://world.a.b", MARKER);
            assertThat(untilMarker(near)).containsExactly("from here", "from there");
            here.send("topic://news.a.b", "last");
            assertThat(List.of(textOf(next(far)), textOf(next(far)))).containsExactly(MARKER, "last");
        }
    }

    @Test
    void deadLettersWhatArtemisRefuses() throws JMSException {
        try (Application here = new Application(broker)) {
            here.send("queue://out.missing", "lost?");
            Message letter = next(here.consumer("queue://DLQ"));
            assertThat(textOf(letter)).isEqualTo("lost?");
            assertThat(letter.getStringProperty("dragoman_reason")).contains("the bridge artemis");
            awaitStatus(broker, "demanding", "error", "on_demand needs a Dragoman");
        }
    }
}

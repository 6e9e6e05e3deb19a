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
import static io.dragoman.interop.bridge.Links.reloadWith;
import static io.dragoman.interop.bridge.Links.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Cable;
import io.dragoman.interop.support.Checkout;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two Dragomans, and a cable between them that fails. The near one dials. */
class TwoSitesTest {
    private static final int MANY = Integer.getInteger("dragoman.bridge.messages", 2000);
    private static final Broker NEAR = Links.broker().withoutLeakDetection();
    private static final Broker FAR = Links.broker().withoutLeakDetection();

    private static Cable cable;

    @BeforeAll
    static void start() throws IOException {
        FAR.config("""
                [limits]
                max_message_size = '4MB'
                [[policy]]
                match = 'queue://site.out.full'
                max_messages = 1
                when_full = 'reject'
                [[route]]
                from = 'topic://both.raw'
                to = 'topic://both.cooked'
                """).start();
        cable = new Cable(FAR.port());
        Path plugins = Files.createDirectories(NEAR.folder().resolve("plugins"));
        Files.copy(Checkout.pluginJar("mqtt"), plugins.resolve("mqtt.jar"));
        Files.copy(Checkout.pluginJar("amqp"), plugins.resolve("amqp.jar"));
        NEAR.plugins(plugins)
                .config(bridge("hq", "amqp", cable.port(), "window = 100")
                        + forward("out", "queue://out.>", "queue://site.out.>")
                        + forward("in", "queue://in.*", "queue://site.in.*")
                        + forward("out", "topic://up.>", "topic://site.up.>")
                        + forward("in", "topic://down.>", "topic://site.down.>")
                        + forward("both", "topic://both.>", "topic://both.>")
                        + onDemand("queue://work.>"))
                .start();
    }

    @BeforeEach
    void awaitTheLink() {
        awaitConnected(NEAR, "hq");
    }

    @AfterAll
    static void stop() {
        cable.close();
        try (FAR;
                NEAR) {
            NEAR.stop();
        }
    }

    @Test
    void keepsOrderAndRepeatsNothingThroughCuts() throws JMSException {
        cable.unplug();
        try (Application near = new Application(NEAR);
                Application far = new Application(FAR)) {
            near.send("queue://out.many", numbers(0, MANY), Map.of());
            far.send("queue://site.in.many", numbers(0, MANY), Map.of());
        }
        for (int cut = 0; cut < 5; cut++) {
            long carried = cable.carriedBytes();
            cable.breakConnections();
            cable.plugIn();
            await().atMost(Links.PATIENCE)
                    .pollInterval(Duration.ofMillis(1))
                    .until(() -> cable.carriedBytes() > carried + 30_000 || depth(NEAR, "out.many") == 0);
            cable.unplug();
        }
        cable.breakConnections();
        cable.plugIn();

        try (Application near = new Application(NEAR);
                Application far = new Application(FAR)) {
            near.send("queue://out.many", MARKER);
            far.send("queue://site.in.many", MARKER);
            assertThat(untilMarker(far.consumer("queue://site.out.many"))).isEqualTo(numbers(0, MANY));
            assertThat(untilMarker(near.consumer("queue://in.many"))).isEqualTo(numbers(0, MANY));
        }
    }

    @Test
    void whatWasSentButNotAnsweredIsNeitherRepeatedNorGivenToAnotherEvenAfterKills() throws JMSException {
        try (Application near = new Application(NEAR);
                Application far = new Application(FAR)) {
            far.idler("queue://work.doubt");
            awaitQueue(NEAR, "work.doubt", "consumers", 1);
            cable.loseFromFar();
            near.send("queue://work.doubt", numbers(0, 70), Map.of());
            awaitQueue(FAR, "work.doubt", "depth", 70);
            awaitQueue(NEAR, "work.doubt", "depth", 70);
            cable.unplug();
        }
        NEAR.kill();
        FAR.kill();
        cable.breakConnections();
        NEAR.launch();
        FAR.start();
        NEAR.awaitReady();

        try (Application near = new Application(NEAR)) {
            near.send("queue://work.doubt", MARKER);
            assertThat(untilMarker(near.consumer("queue://work.doubt"))).isEmpty();
        }
        cable.plugIn();
        awaitQueue(NEAR, "work.doubt", "depth", 0);
        try (Application far = new Application(FAR)) {
            far.send("queue://work.doubt", MARKER);
            assertThat(untilMarker(far.consumer("queue://work.doubt"))).isEqualTo(numbers(0, 70));
        }
    }

    @Test
    void theFarSideKeepsItsMessagesUntilOurAnswerArrives() throws JMSException {
        try (Application near = new Application(NEAR);
                Application far = new Application(FAR)) {
            cable.loseFromNear();
            far.send("queue://site.in.doubt", numbers(0, 10), Map.of());
            awaitQueue(NEAR, "in.doubt", "depth", 10);
            awaitQueue(FAR, "site.in.doubt", "depth", 10);
            cable.breakConnections();
            far.send("queue://site.in.doubt", MARKER);
            assertThat(untilMarker(near.consumer("queue://in.doubt"))).isEqualTo(numbers(0, 10));
            awaitQueue(FAR, "site.in.doubt", "depth", 0);
        }
    }

    @Test
    void storesTopicsOnBothSidesDuringAnOutage() throws JMSException {
        try (Application near = new Application(NEAR);
                Application far = new Application(FAR)) {
            MessageConsumer up = far.consumer("topic://site.up.>");
            MessageConsumer down = near.consumer("topic://down.a.b");
            cable.unplug();
            cable.breakConnections();
            near.send("topic://up.x", "1", "2", MARKER);
            far.send("topic://site.down.a.b", "3", "4", MARKER);
            cable.plugIn();
            assertThat(untilMarker(up)).containsExactly("1", "2");
            assertThat(untilMarker(down)).containsExactly("3", "4");
        }
    }

    @Test
    void sendsBackWhatARouteMadeOfAMessageButNotTheMessage() throws JMSException {
        try (Application near = new Application(NEAR);
                Application far = new Application(FAR)) {
            MessageConsumer raw = near.consumer("topic://both.raw");
            MessageConsumer cooked = near.consumer("topic://both.cooked");
            near.send("topic://both.raw", "egg");
            assertThat(textOf(next(cooked))).isEqualTo("egg");
            far.send("topic://both.raw", MARKER);
            assertThat(untilMarker(raw)).containsExactly("egg");
        }
    }

    @Test
    void carriesLargeMessagesAndDeadLettersWhatIsRefused() throws JMSException {
        try (Application near = new Application(NEAR);
                Application far = new Application(FAR)) {
            String large = "x".repeat(3 << 20);
            near.send("queue://out.large", List.of(large, large + large, MARKER), Map.of("count", 7));
            near.send("queue://out.full", "fits", "does not");
            MessageConsumer arrived = far.consumer("queue://site.out.large");
            Message first = next(arrived);
            assertThat(textOf(first).equals(large)).isTrue();
            assertThat(first.getObjectProperty("count")).isEqualTo(7);
            assertThat(untilMarker(arrived)).isEmpty();

            MessageConsumer letters = near.consumer("queue://DLQ");
            assertThat(List.of(
                            next(letters).getStringProperty("dragoman_reason"),
                            next(letters).getStringProperty("dragoman_reason")))
                    .anyMatch(reason -> reason.contains("the bridge hq") && reason.contains("at most 4194304 bytes"))
                    .anyMatch(reason -> reason.contains("site.out.full"));
            assertThat(NEAR.http("GET", "/metrics").body())
                    .contains(
                            "dragoman_bridge_refused_total{bridge=\"hq\"} 2",
                            "dragoman_bridge_connected{bridge=\"hq\"} 1");
        }
    }

    @Test
    void aClientCannotUseAMarkToHaveAMessageDropped() throws JMSException {
        try (Application near = new Application(NEAR);
                Application far = new Application(FAR)) {
            MessageConsumer consumer = far.consumer("topic://site.up.forged");
            near.send("topic://up.forged", "true");
            Map<String, Object> seen = Map.of("dragoman_via", next(consumer).getStringProperty("dragoman_via"));
            near.send("topic://up.forged", List.of("1", "2", MARKER), seen);
            assertThat(untilMarker(consumer)).containsExactly("1", "2");
        }
    }

    @Test
    void aFailureNoticeCannotReachPastTheForwards() throws JMSException {
        try (Application near = new Application(NEAR);
                Application far = new Application(FAR)) {
            far.send("queue://site.in.watched", List.of("1"), Map.of("dragoman_notify_failure", "queue://payments"));
            far.send("queue://site.in.watched", List.of("2"), Map.of("dragoman_notify_failure", "queue://in.notices"));

            MessageConsumer arrived = near.consumer("queue://in.watched");
            assertThat(next(arrived).getStringProperty("dragoman_notify_failure"))
                    .isNull();
            assertThat(next(arrived).getStringProperty("dragoman_notify_failure"))
                    .isEqualTo("queue://in.notices");
        }
    }

    @Test
    void survivesItsPluginBeingRemovedAndPutBack() throws JMSException, IOException {
        try (Application far = new Application(FAR)) {
            Path jar = NEAR.folder().resolve("plugins/amqp.jar");
            Path aside = Files.move(jar, NEAR.folder().resolve("aside"));
            reloadWith(NEAR, same -> same);
            awaitStatus(NEAR, "hq", "error", "no plugin bridges with amqp");
            far.send("queue://site.in.swap", "meanwhile", MARKER);
            Files.move(aside, jar);
            reloadWith(NEAR, same -> same);
            awaitConnected(NEAR, "hq");
            try (Application near = new Application(NEAR)) {
                assertThat(untilMarker(near.consumer("queue://in.swap"))).containsExactly("meanwhile");
            }
        }
    }

    @Test
    void aReloadAddsABridgeThatNoticesADeadLinkAndLeavesTheOtherAlone() throws IOException {
        long connections = status(NEAR, "hq").get("connections").asLong();
        try (Cable second = new Cable(FAR.port())) {
            String added = bridge("second", "amqp", second.port(), "timeout = '1s'")
                    + forward("out", "topic://x", "topic://x");
            reloadWith(NEAR, toml -> toml + added);
            awaitConnected(NEAR, "second");
            second.unplug();
            NEAR.awaitLog("nothing arrived for 1s");
            second.plugIn();
            awaitConnected(NEAR, "second");
            reloadWith(NEAR, toml -> toml.replace(added, ""));
        }
        assertThat(NEAR.admin("/api/v1/bridges").get("items")).hasSize(1);
        assertThat(status(NEAR, "hq").get("connections").asLong()).isEqualTo(connections);
    }

    private static int depth(Broker broker, String queue) {
        return broker.admin("/api/v1/queues/" + queue).get("depth").asInt();
    }
}

package io.dragoman.interop.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.dragoman.interop.matrix.Speaker;
import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Program;
import io.dragoman.interop.support.RawSocket;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class AdminCommandsTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    @RegisterExtension
    static final Broker BROKER = new Broker().withoutLeakDetection();

    @Test
    void queuesAreListedPastOnePage() throws Exception {
        try (RawSocket socket = BROKER.socket()) {
            socket.sendText(IntStream.range(0, 1100)
                    .mapToObj(i -> "SEND\ndestination:/queue/many and more." + i + "\n\nx\0")
                    .collect(Collectors.joining("", "CONNECT\n\n\0", "DISCONNECT\nreceipt:1\n\n\0")));
            socket.awaitClose();
        }
        JsonNode queues = JSON.readTree(run("queues", "many and", "--json"));
        assertThat(queues.findValuesAsText("name")).hasSize(1100).doesNotHaveDuplicates();
    }

    @Test
    void aHostileNameStaysOnItsRow() throws Exception {
        Speaker amqp = new Speaker(new Speaker.Language("AMQP"), BROKER.port());
        amqp.send("queue://evil\u001b[2J\nrow", "x", Map.of());
        amqp.close();

        assertThat(run("queues", "evil").lines())
                .satisfiesExactly(
                        heading -> assertThat(heading).startsWith("NAME"),
                        row -> assertThat(row).matches("\\Qevil\\u001b[2J\\nrow\\E +1 +0 +0 +1 .*"));
    }

    @Test
    void pluginsShowTheirState() {
        assertThat(run("plugins")).containsPattern("(?m)^mqtt +\\S+ +started +mqtt");
    }

    @Test
    void aTraceShowsWhatAnOldClientLosesAndGoesWhenItIsStopped() throws Exception {
        Speaker mqtt = new Speaker(new Speaker.Language("MQTT_3"), BROKER.port());
        Speaker amqp = new Speaker(new Speaker.Language("AMQP"), BROKER.port());
        mqtt.subscribe("topic://traced.a");
        try (Program trace = start("trace", "topic://traced.>")) {
            await().atMost(Duration.ofSeconds(60)).until(() -> trace.stderr().contains("Tracing"));
            amqp.send("topic://traced.a", "x", Map.of("site", "7"));

            assertThat(trace.awaitOutput("settled").stdout())
                    .containsPattern("received +topic://traced.a +amqp")
                    .containsPattern("lost-fields +topic://traced.a +mqtt.*properties");
            assertThat(run("topics", "traced")).containsPattern("(?m)^traced.a +1 ");
            trace.terminate();
        }
        assertThat(BROKER.admin("/api/v1/traces").get("items")).isEmpty();
        mqtt.close();
        amqp.close();
    }

    private static String run(Object... arguments) {
        return start(arguments).awaitExit().succeeded();
    }

    private static Program start(Object... arguments) {
        return Broker.startCommand(
                Stream.concat(Stream.of(arguments), Stream.of("--admin", Broker.HOST + ":" + BROKER.adminPort()))
                        .toArray());
    }
}

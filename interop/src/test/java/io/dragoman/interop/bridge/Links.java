package io.dragoman.interop.bridge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.dragoman.interop.support.Broker;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.UnaryOperator;
import org.awaitility.core.ThrowingRunnable;

/** Writes bridges as TOML, and waits for what the admin port says of them. */
final class Links {
    static final Duration PATIENCE = Duration.ofSeconds(60);

    private Links() {}

    static Broker broker() {
        return new Broker().jvmOptions("-XX:+UseSerialGC");
    }

    static String bridge(String name, String protocol, int port, String keys) {
        return "[[bridge]]\nname = '%s'\nprotocol = '%s'\naddress = '%s:%d'\nmax_retry_delay = '100ms'\n%s\n"
                .formatted(name, protocol, Broker.HOST, port, keys);
    }

    static String forward(String direction, String local, String remote) {
        return "[[bridge.forward]]\ndirection = '%s'\nlocal = '%s'\nremote = '%s'\n"
                .formatted(direction, local, remote);
    }

    static String onDemand(String pattern) {
        return forward("both", pattern, pattern) + "on_demand = true\n";
    }

    static JsonNode status(Broker broker, String bridge) {
        for (JsonNode item : broker.admin("/api/v1/bridges").get("items")) {
            if (item.get("name").asText().equals(bridge)) {
                return item;
            }
        }
        throw new AssertionError("there is no bridge " + bridge);
    }

    static void awaitStatus(Broker broker, String bridge, String field, String part) {
        eventually(() -> assertThat(status(broker, bridge).get(field).asText())
                .as("%s", status(broker, bridge))
                .contains(part));
    }

    static void awaitConnected(Broker broker, String bridge) {
        awaitStatus(broker, bridge, "state", "connected");
    }

    /** Edits the file, and reloads it. A restart would undo the edit. */
    static void reloadWith(Broker broker, UnaryOperator<String> edit) throws IOException {
        Path file = broker.folder().resolve("dragoman.toml");
        Files.writeString(file, edit.apply(Files.readString(file)));
        HttpResponse<String> answer = broker.http("POST", "/api/v1/reload");
        assertThat(answer.body()).contains("\"restart_needed\":[]");
    }

    static void awaitQueue(Broker broker, String queue, String field, int count) {
        eventually(() -> assertThat(
                        broker.admin("/api/v1/queues/" + queue).get(field).asInt())
                .as(field)
                .isEqualTo(count));
    }

    static void eventually(ThrowingRunnable assertion) {
        await().atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .untilAsserted(assertion);
    }
}

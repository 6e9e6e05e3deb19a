package io.dragoman.interop.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Program;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import org.eclipse.paho.client.mqttv3.MqttClient;
import org.eclipse.paho.client.mqttv3.MqttException;
import org.eclipse.paho.client.mqttv3.persist.MemoryPersistence;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** An operator at work on a real broker, with a real client connected. */
class OperationsTest {
    @RegisterExtension
    static final Broker BROKER = new Broker();

    private MqttClient device;

    @BeforeEach
    void connect() throws MqttException {
        device = new MqttClient("tcp://" + Broker.HOST + ":" + BROKER.port(), "device", new MemoryPersistence());
        device.connect();
    }

    @AfterEach
    void disconnect() throws MqttException {
        if (device.isConnected()) {
            device.disconnect();
        }
        device.close();
    }

    @Test
    void sighupReloadsAndAMistakeChangesNothing() throws Exception {
        Path file = BROKER.folder().resolve("dragoman.toml");
        String ports = Files.readString(file);
        Files.writeString(file, ports + "[[route]]\nfrom = 'topic://sensors.>'\nto = 'queue://telemetry'\n");
        hangUp();
        BROKER.awaitLog("Reloaded " + file);
        Files.writeString(file, ports + "[[route]]\nform = 1\n");
        hangUp();
        BROKER.awaitLog("Did not reload: " + file);

        device.publish("sensors/7", new byte[1], 1, false);
        assertThat(BROKER.admin("/api/v1/queues/telemetry").get("depth").asInt())
                .isOne();
        assertThat(BROKER.admin("/api/v1/flow").findValuesAsText("label"))
                .contains("mqtt", "route 1: topic://sensors.>");
    }

    @Test
    void aTraceNamesTheFieldsThatAProtocolLoses() throws Exception {
        device.subscribe("orders", 1, (topic, message) -> {});
        String trace = "/api/v1/traces/"
                + post("traces", "{'address':'topic://orders'}").get("id");
        post("messages", "{'address':'topic://orders','body':'x','correlation_id':'7'}");

        await().until(() -> BROKER.admin(trace).findValuesAsText("step").contains("settled"));
        assertThat(BROKER.admin(trace).get("items"))
                .filteredOn(event -> event.get("step").asText().equals("lost-fields"))
                .singleElement()
                .satisfies(event -> assertThat(event.toString()).contains("\"device\"", "\"mqtt\"", "correlation"));
    }

    @Test
    void aConnectionIsFoundAndClosed() {
        String listing = "/api/v1/connections?filter=DEVICE";
        await().until(() -> BROKER.admin(listing).get("items").size() == 1);
        JsonNode connection = BROKER.admin(listing).at("/items/0");
        assertThat(connection.get("protocol").asText()).isEqualTo("mqtt");

        assertThat(BROKER.http("DELETE", "/api/v1/connections/" + connection.get("id"))
                        .statusCode())
                .isEqualTo(200);
        await().until(() -> !device.isConnected());
    }

    @Test
    @Tag("system")
    void promtoolAcceptsTheMetrics() throws Exception {
        device.subscribe("prices/+", 0, (topic, message) -> {});
        post("messages", "{'address':'queue://<b>\\\"\\\\\\n\\u001b'}");
        String metrics = BROKER.http("GET", "/metrics").body();
        assertThat(metrics).contains("dragoman_queue_depth{queue=\"<b>", "dragoman_subscription_matched{");
        try (Program promtool = Program.start("promtool", "check", "metrics")) {
            promtool.input(metrics).awaitExit().succeeded();
        }
    }

    private static void hangUp() {
        Program.run("sh", "-c", "kill -HUP " + BROKER.pid()).succeeded();
    }

    private static JsonNode post(String path, String body) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create("http://" + Broker.HOST + ":" + BROKER.adminPort() + "/api/v1/" + path))
                .POST(HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')))
                .build();
        HttpResponse<String> answer = HttpClient.newBuilder()
                .proxy(HttpClient.Builder.NO_PROXY)
                .build()
                .send(request, HttpResponse.BodyHandlers.ofString());
        assertThat(answer.statusCode()).as(answer.body()).isBetween(200, 201);
        return new ObjectMapper().readTree(answer.body());
    }
}

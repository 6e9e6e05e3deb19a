package io.dragoman.interop.mqtt;

import static io.dragoman.interop.mqtt.HiveClient.message;
import static io.dragoman.interop.mqtt.HiveClient.properties;
import static io.dragoman.interop.mqtt.HiveClient.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.mqtt5.datatypes.Mqtt5UserProperties;
import com.hivemq.client.mqtt.mqtt5.datatypes.Mqtt5UserPropertiesBuilder;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5PayloadFormatIndicator;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5Publish;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5PublishBuilder;
import io.dragoman.interop.support.Broker;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.qpid.protonj2.client.Client;
import org.apache.qpid.protonj2.client.Connection;
import org.apache.qpid.protonj2.client.Delivery;
import org.apache.qpid.protonj2.client.Message;
import org.apache.qpid.protonj2.client.Receiver;
import org.apache.qpid.protonj2.client.Sender;
import org.apache.qpid.protonj2.client.exceptions.ClientException;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Messages through routes, and to and from AMQP. */
class BridgingTest {
    @RegisterExtension
    static final Broker BROKER = new Broker().config("""
            [[route]]
            from = "topic://plain.in"
            to = ["topic://plain.out", "queue://plain"]

            [[route]]
            from = "topic://devices.{device}.{quantity}"
            to = ["topic://enriched", "queue://enriched"]
            properties = { device = "{device}", quantity = "{quantity}" }
            group = "{device}"
            content_type = "application/json"
            persistent = true
            """);

    private static Client amqpClient;

    private Connection amqp;
    private HiveClient mqtt;

    @BeforeAll
    static void createClient() {
        amqpClient = Client.create();
    }

    @BeforeEach
    void connect() throws ClientException {
        amqp = amqpClient.connect(Broker.HOST, BROKER.port());
        mqtt = new HiveClient(BROKER);
    }

    @AfterEach
    void disconnect() {
        mqtt.close();
        amqp.close();
    }

    @AfterAll
    static void closeClient() {
        amqpClient.close();
    }

    @Test
    void aRouteKeepsUserPropertiesInOrderWithRepeatsAndAllTheRest() {
        Mqtt5UserPropertiesBuilder pairs = Mqtt5UserProperties.builder()
                .add("k", "2")
                .add("JMSXGroupID", "g")
                .add("a", "x")
                .add("k", "1");
        Mqtt5PublishBuilder.Complete sent = message("plain/in", "1,2")
                .contentType("text/csv")
                .responseTopic("answers")
                .correlationData(new byte[] {0, -1})
                .userProperties(pairs.build());
        mqtt.subscribe("plain/out").publish(sent);

        sent.userProperties(pairs.add("dragoman_source", "topic://plain.in").build());
        assertThat(mqtt.next()).isEqualTo(sent.topic("plain/out").build());
        assertThat(mqtt.subscribe("$queue/plain").next())
                .isEqualTo(sent.topic("$queue/plain").build());
    }

    @Test
    void aRouteTurnsAnOldDevicesTopicLevelsIntoProperties() throws Exception {
        mqtt.subscribe("enriched");
        try (PahoClient device = new PahoClient(BROKER, "d7", 4, true)) {
            device.api().publish("devices/d7/temp", "21.5".getBytes(UTF_8), 0, false);
        }
        Message<Object> received = receive(open("queue://enriched"));
        assertThat(received.body()).isEqualTo("21.5");
        assertThat(received.property("device")).isEqualTo("d7");
        assertThat(received.property("quantity")).isEqualTo("temp");
        assertThat(received.groupId()).isEqualTo("d7");
        assertThat(received.contentType()).isEqualTo("application/json");
        assertThat(received.durable()).isTrue();

        Mqtt5Publish shown = mqtt.next();
        assertThat(properties(shown)).contains("device=d7", "quantity=temp", "JMSXGroupID=d7");
        assertThat(shown.getPayloadFormatIndicator()).contains(Mqtt5PayloadFormatIndicator.UTF_8);
        assertThat(shown.getQos()).isEqualTo(MqttQos.AT_LEAST_ONCE);
    }

    @Test
    void everyFieldReachesAmqp() throws ClientException {
        mqtt.publish(message("$queue/up/1.2", "Grüße")
                .payloadFormatIndicator(Mqtt5PayloadFormatIndicator.UTF_8)
                .contentType("a/b")
                .messageExpiryInterval(1000)
                .responseTopic("answers/1")
                .correlationData("order-17".getBytes(UTF_8))
                .userProperties()
                .add("site", "Köln")
                .add("dragoman_priority", "8")
                .add("JMSXGroupID", "g")
                .applyUserProperties());
        mqtt.publish(message("$queue/up/1.2", "raw").qos(MqttQos.AT_MOST_ONCE));

        Receiver receiver = open("queue://up.1/2");
        Message<Object> text = receive(receiver);
        assertThat(text.body()).isEqualTo("Grüße");
        assertThat(text.contentType()).isEqualTo("a/b");
        assertThat(text.durable()).isTrue();
        assertThat(text.timeToLive()).isBetween(900_000L, 1_000_000L);
        assertThat(text.replyTo()).isEqualTo("topic://answers.1");
        assertThat(text.correlationId()).isEqualTo("order-17");
        assertThat(text.priority()).isEqualTo((byte) 8);
        assertThat(text.groupId()).isEqualTo("g");
        assertThat(text.toAdvancedMessage().applicationProperties().getValue()).isEqualTo(Map.of("site", "Köln"));

        Message<Object> bytes = receive(receiver);
        assertThat(bytes.body()).isEqualTo("raw".getBytes(UTF_8));
        assertThat(bytes.durable()).isFalse();
    }

    @Test
    void everyFieldReachesMqtt() throws ClientException {
        mqtt.subscribe("down/+");
        send(
                "topic://down.1/2",
                Message.create("Grüße")
                        .durable(true)
                        .contentType("a/b")
                        .timeToLive(1_000_000)
                        .replyTo("queue://answers.1")
                        .correlationId("order-17")
                        .priority((byte) 8)
                        .groupId("g")
                        .property("count", 3));
        Mqtt5Publish text = mqtt.next();
        assertThat(text.getMessageExpiryInterval().orElseThrow()).isBetween(900L, 1000L);
        assertThat(text)
                .isEqualTo(message("down/1.2", "Grüße")
                        .payloadFormatIndicator(Mqtt5PayloadFormatIndicator.UTF_8)
                        .contentType("a/b")
                        .messageExpiryInterval(text.getMessageExpiryInterval().orElseThrow())
                        .responseTopic("$queue/answers/1")
                        .correlationData("order-17".getBytes(UTF_8))
                        .userProperties()
                        .add("count", "3")
                        .add("dragoman_priority", "8")
                        .add("JMSXGroupID", "g")
                        .applyUserProperties()
                        .build());

        send("topic://down.bytes", Message.create("raw".getBytes(UTF_8)).durable(false));
        assertThat(mqtt.next())
                .isEqualTo(
                        message("down/bytes", "raw").qos(MqttQos.AT_MOST_ONCE).build());
        send("topic://down.map", Message.create(Map.of("on", List.of(true, 7))));
        assertThat(text(mqtt.next())).isEqualTo("{\"on\":[true,7]}");
    }

    @ParameterizedTest
    @MethodSource
    void anAmqpRequesterGetsBackItsOwnCorrelationValue(Object correlation) throws Exception {
        Receiver replies = amqp.openDynamicReceiver().openFuture().get(30, SECONDS);
        mqtt.subscribe("$queue/mqtt/service");
        send(
                "queue://mqtt.service",
                Message.create("ping").replyTo(replies.address()).correlationId(correlation));
        Mqtt5Publish request = mqtt.next();
        String responseTopic = request.getResponseTopic().orElseThrow().toString();
        mqtt.publish(message(responseTopic, "pong")
                .correlationData(request.getCorrelationData().orElseThrow()));
        assertThat(receive(replies).correlationId()).isEqualTo(correlation);
    }

    static Stream<Object> anAmqpRequesterGetsBackItsOwnCorrelationValue() {
        return Stream.of("order-17", UnsignedLong.valueOf(7), new UUID(1, 2), new Binary(new byte[] {0, -1}));
    }

    @Test
    void anMqttRequesterGetsBackItsOwnCorrelationData() throws ClientException {
        byte[] correlation = {0, -1, 'i', 'd'};
        mqtt.subscribe("answers/v1.2");
        mqtt.publish(message("$queue/amqp/service", "ping")
                .responseTopic("answers/v1.2")
                .correlationData(correlation));
        Message<Object> request = receive(open("queue://amqp.service"));
        send(request.replyTo(), Message.create("pong").correlationId(request.correlationId()));
        assertThat(mqtt.next().getCorrelationData()).contains(ByteBuffer.wrap(correlation));
    }

    @Test
    void aReplyToARequesterThatHasGoneCostsAnOldDeviceNothing() throws Exception {
        Receiver replies = amqp.openDynamicReceiver().openFuture().get(30, SECONDS);
        mqtt.subscribe("orphan");
        send("topic://orphan", Message.create("ping").replyTo(replies.address()));
        String responseTopic = mqtt.next().getResponseTopic().orElseThrow().toString();
        replies.close();
        try (RawClient device = RawClient.clean(BROKER, "")) {
            device.publish(responseTopic, "pong").send("c0 ()").expect("d0 ()");
        }
    }

    @Test
    void whatMqttCannotCarryIsDeadLetteredAndDoesNotBlockTheQueue() throws ClientException {
        send("queue://mixed", Message.create("unfit").property("k", "x".repeat(70_000)));
        send("queue://mixed", Message.create("marker"));
        assertThat(mqtt.subscribe("$queue/mixed").textsUntil("marker")).isEmpty();
        Message<Object> dead = receive(open("queue://DLQ"));
        assertThat(dead.body()).isEqualTo("unfit");
        assertThat(dead.property("dragoman_reason")).asString().contains("70000 bytes");
    }

    private Receiver open(String address) throws ClientException {
        return amqp.openReceiver(address);
    }

    private void send(String address, Message<?> message) throws ClientException {
        try (Sender sender = amqp.openSender(address)) {
            sender.send(message).awaitAccepted(30, SECONDS);
        }
    }

    private static Message<Object> receive(Receiver receiver) throws ClientException {
        Delivery delivery = receiver.receive(30, SECONDS);
        assertThat(delivery).as("a delivery").isNotNull();
        return delivery.message();
    }
}

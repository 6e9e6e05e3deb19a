package io.dragoman.interop.matrix;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.hivemq.client.mqtt.MqttClient;
import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.mqtt5.Mqtt5BlockingClient;
import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.OptionalPlugins;
import jakarta.jms.Connection;
import jakarta.jms.MapMessage;
import jakarta.jms.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.qpid.protonj2.client.Message;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds what {@code dragoman explain} says of each protocol against what that protocol's real client is given. */
class ExplainedLossesTest {
    private static final String TOPIC = "topic://explained.v1/2";
    private static final String RARE_TYPE = "application/x-rare";
    private static final long CREATED_AT = 1_234_567_890_123L;

    @RegisterExtension
    static final Broker BROKER = OptionalPlugins.broker("");

    private static JsonNode explanation;

    @BeforeAll
    static void explain() throws Exception {
        explanation = new ObjectMapper()
                .readTree(Broker.command("explain", TOPIC, "--json", "--plugins", OptionalPlugins.FOLDER)
                        .succeeded());
    }

    @ParameterizedTest
    @CsvSource({
        "MQTT_3, mqtt, MQTT 3",
        "MQTT_5, mqtt, MQTT 5",
        "AMQP, amqp, AMQP",
        "STOMP, stomp, STOMP",
        "XMPP, xmpp, XMPP",
        "OPENWIRE, openwire, OpenWire",
        "NATS, nats, NATS",
        "COAP, coap, CoAP"
    })
    void aReceiverLacksExactlyWhatIsExplained(Kind kind, String protocol, String dialect) throws Exception {
        Set<String> explained = new TreeSet<>();
        explanation.get("cannot_carry").get(dialect).forEach(loss -> explained.add(loss.asText()));
        try (Client receiver = kind.connect(BROKER)) {
            Inbox inbox = receiver.subscribe(
                    explanation.at("/destinations/0/names/" + protocol).asText());
            sendEveryField();
            Letter fields = inbox.next();
            sendAMapWithAListProperty();
            Letter map = inbox.next();
            sendARepeatedProperty();
            Letter repeated = inbox.next();

            Map<String, Boolean> arrived = fieldsArrived(fields);
            arrived.put("persistence", kind.has(Kind.Trait.PERSISTENCE) ? fields.persistent : shows(fields, "persist"));
            arrived.put("body structure", map.body instanceof Map);
            if (arrived.get("content type")) {
                arrived.put("unregistered content types", RARE_TYPE.equals(repeated.contentType));
            }
            if (kind == Kind.COAP) { // It says so by the content format, even for a message that has no content type.
                arrived.put("text body kind", "application/json".equals(map.contentType));
            }
            if (arrived.get("properties")) {
                arrived.put("repeated properties", shows(repeated, "the-second"));
                arrived.put("properties named like a header", shows(fields, "the-posing-one"));
                arrived.put("property types", typed(fields, "count") instanceof Integer);
            }
            if (arrived.getOrDefault("property types", false)) {
                arrived.put("UUID, time and unsigned property types", typed(fields, "unique") instanceof UUID);
                arrived.put("list and map property types", typed(map, "several") instanceof List);
            }
            arrived.values().removeIf(Boolean::booleanValue);
            assertThat(arrived.keySet()).containsExactlyInAnyOrderElementsOf(explained);
        }
    }

    private static Map<String, Boolean> fieldsArrived(Letter letter) throws Exception {
        Map<String, Boolean> arrived = new HashMap<>();
        arrived.put("id", shows(letter, "the-id"));
        arrived.put("subject", shows(letter, "the-subject"));
        arrived.put("creation time", shows(letter, Long.toString(CREATED_AT)) || shows(letter, "2009-02-13"));
        arrived.put("properties", "7".equals(letter.properties.get("count")));
        arrived.put("content type", letter.contentType != null);
        arrived.put("correlation", letter.correlation != null);
        arrived.put("reply address", letter.replyTo != null);
        arrived.put("expiry", letter.expiresAt != null);
        arrived.put("priority", Integer.valueOf(8).equals(letter.priority));
        arrived.put("group", letter.group != null);
        arrived.put("text body kind", letter.body instanceof String);
        return arrived;
    }

    /** Whether the text is anywhere in what the receiver's library holds. */
    private static boolean shows(Letter letter, String text) throws Exception {
        Object all = letter.whole instanceof Message<?> amqp
                ? amqp.messageId() + " " + amqp.subject() + " " + amqp.creationTime()
                : letter.whole;
        return (all + " " + letter.properties + " " + letter.text()).contains(text);
    }

    private static Object typed(Letter letter, String name) throws Exception {
        if (letter.whole instanceof jakarta.jms.Message jms) {
            return jms.getObjectProperty(name);
        }
        return letter.whole instanceof Message<?> amqp ? amqp.property(name) : letter.properties.get(name);
    }

    private static void sendEveryField() throws Exception {
        try (var container = org.apache.qpid.protonj2.client.Client.create()) {
            container
                    .connect(Broker.HOST, BROKER.port())
                    .send(Message.create("text")
                            .to(TOPIC)
                            .durable(true)
                            .messageId("the-id")
                            .subject("the-subject")
                            .creationTime(CREATED_AT)
                            .contentType("text/plain")
                            .correlationId("correlated")
                            .replyTo("queue://replies")
                            .absoluteExpiryTime(System.currentTimeMillis() + 3_600_000)
                            .priority((byte) 8)
                            .groupId("group")
                            .property("count", 7)
                            .property("unique", UUID.randomUUID())
                            .property("destination", "the-posing-one"))
                    .awaitAccepted(Client.PATIENCE_SECONDS, SECONDS);
        }
    }

    private static void sendAMapWithAListProperty() throws Exception {
        try (Connection connection =
                new ActiveMQConnectionFactory("tcp://" + Broker.HOST + ":" + BROKER.port()).createConnection()) {
            Session session = connection.createSession();
            MapMessage message = session.createMapMessage();
            message.setInt("one", 1);
            message.setObjectProperty("several", List.of("a", "b"));
            session.createProducer(session.createTopic(TOPIC.substring("topic://".length())))
                    .send(message);
        }
    }

    private static void sendARepeatedProperty() {
        Mqtt5BlockingClient client = MqttClient.builder()
                .useMqttVersion5()
                .serverHost(Broker.HOST)
                .serverPort(BROKER.port())
                .buildBlocking();
        client.connect();
        client.publishWith()
                .topic("explained/v1.2")
                .qos(MqttQos.AT_LEAST_ONCE)
                .contentType(RARE_TYPE)
                .userProperties()
                .add("again", "the-first")
                .add("again", "the-second")
                .applyUserProperties()
                .send();
        client.disconnect();
    }
}

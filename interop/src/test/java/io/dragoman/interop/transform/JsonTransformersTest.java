package io.dragoman.interop.transform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.dragoman.interop.jms.Jms;
import io.dragoman.interop.jms.JmsClient;
import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Checkout;
import jakarta.jms.Destination;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.eclipse.paho.client.mqttv3.MqttClient;
import org.eclipse.paho.client.mqttv3.MqttConnectOptions;
import org.eclipse.paho.client.mqttv3.MqttException;
import org.eclipse.paho.client.mqttv3.persist.MemoryPersistence;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The routes of docs/transformers.md, between a device on MQTT 3.1.1 and applications on AMQP and OpenWire. */
class JsonTransformersTest {
    @RegisterExtension
    static final Broker BROKER =
            new Broker().config(documentedRoutes() + """
            [[route]]
            from = "queue://readings"
            to = "queue://labelled"
            mode = "move"
            transform = "json-fields"
            [[route]]
            from = "queue://from-devices"
            to = "queue://warm"
            mode = "move"
            transform = "json-fields"
            selector = "unit = 'C' AND temp > 20"
            [[auth.rule]]
            role = "anonymous"
            allow = ["send", "receive"]
            match = "queue://>"
            """ + allowed("sensors", "up", "down", "devices"));

    @RegisterExtension
    final Jms jms = new Jms(BROKER);

    private final BlockingQueue<byte[]> down = new LinkedBlockingQueue<>();
    private MqttClient device;

    @BeforeEach
    void connect() throws MqttException {
        device = new MqttClient("tcp://" + Broker.HOST + ":" + BROKER.port(), "dev7", new MemoryPersistence());
        device.setTimeToWait(Jms.PATIENCE_MILLIS);
        MqttConnectOptions options = new MqttConnectOptions();
        options.setMqttVersion(MqttConnectOptions.MQTT_VERSION_3_1_1);
        device.connect(options);
        device.subscribe("down/dev7", 1, (topic, message) -> down.add(message.getPayload()));
    }

    @AfterEach
    void disconnect() throws MqttException {
        device.disconnectForcibly(0, 1, false);
        device.close(true);
    }

    @Test
    void aRouteSelectsOnThePayloadAndWhatIsNotJsonCostsOnlyItself() throws Exception {
        publish("sensors/7", "{'temp':21,'battery':{'level':80}}");
        publish("sensors/7", "{'temp':");
        publish("sensors/7", "{'temp':21,'battery':{'level':5}}");

        Session session = jms.session(JmsClient.QPID);
        assertThat(Jms.next(consumer(session, "alarms")).getObjectProperty("power"))
                .isEqualTo(5);
        Message letter = Jms.next(consumer(session, "DLQ"));
        assertThat(new String(letter.getBody(byte[].class), UTF_8)).isEqualTo("{\"temp\":");
        assertThat(letter.getStringProperty("dragoman_reason")).contains("json-fields: the body is not JSON");
    }

    @ParameterizedTest
    @EnumSource(names = {"QPID", "ACTIVEMQ_6"})
    void aConsumerOfTheSendersOwnProtocolSelectsOnTheFieldsAndSeesThem(JmsClient client) throws Exception {
        Session session = jms.session(client);
        MessageConsumer mine =
                session.createConsumer(session.createQueue("labelled"), "by = '" + client + "' AND n > 1");
        for (int n = 1; n <= 2; n++) {
            Jms.sendWith(
                    session, session.createQueue("readings"), "{\"by\":\"" + client + "\",\"n\":" + n + "}", "own", 7L);
        }

        Message got = Jms.next(mine);
        assertThat(got.getObjectProperty("n")).isEqualTo(2);
        assertThat(got.getObjectProperty("own")).isEqualTo(7L);
    }

    @ParameterizedTest
    @EnumSource(names = {"QPID", "ACTIVEMQ_6"})
    void theDeviceAsksAnApplication(JmsClient client) throws Exception {
        Session session = jms.session(client);
        publish(
                "up/dev7",
                "{'reply_to':'topic://devices.dev7','correlation_id':'41','body':{'ask':'time'},"
                        + "'properties':{'tries':2,'device':'forged','dragoman_source':'forged'}}");
        Message question = Jms.next(consumer(session, "from-devices"));
        Message answer = session.createTextMessage("noon");
        answer.setJMSCorrelationID(question.getJMSCorrelationID());
        answer.setBooleanProperty("exact", false);
        Jms.send(session, question.getJMSReplyTo(), answer);

        assertThat(Jms.text(question)).isEqualTo("{\"ask\":\"time\"}");
        assertThat(question.getObjectProperty("tries")).isEqualTo(2);
        assertThat(question.getStringProperty("device")).isEqualTo("dev7");
        assertThat(question.getStringProperty("dragoman_source")).isEqualTo("topic://up.dev7");
        JsonNode envelope = nextDown();
        assertThat(envelope.path("correlation_id").asText()).isEqualTo("41");
        assertThat(envelope.path("body").asText()).isEqualTo("noon");
        assertThat(envelope.at("/properties/exact").isBoolean()).isTrue();
    }

    @ParameterizedTest
    @EnumSource(names = {"QPID", "ACTIVEMQ_6"})
    void anApplicationAsksTheDevice(JmsClient client) throws Exception {
        Session session = jms.session(client);
        Destination replies = session.createTemporaryQueue();
        Message question = session.createTextMessage("reboot");
        question.setJMSReplyTo(replies);
        question.setJMSCorrelationID("call-1");
        Jms.send(session, session.createTopic("devices.dev7"), question);
        JsonNode shown = nextDown();
        publish(
                "up/dev7",
                "{'to':" + shown.get("reply_to") + ",'correlation_id':" + shown.get("correlation_id")
                        + ",'body':'done'}");

        Message answer = Jms.next(session.createConsumer(replies));
        assertThat(shown.path("body").asText()).isEqualTo("reboot");
        assertThat(Jms.text(answer)).isEqualTo("done");
        assertThat(answer.getJMSCorrelationID()).isEqualTo("call-1");
    }

    @Test
    void anUnwrappedMessageOutlivesAKillAndLaterRoutesSeeBothItsPropertiesAndItsFields() throws Exception {
        publish("up/dev7", "{'properties':{'unit':'C'},'body':{'temp':21.5}}");
        BROKER.killAndRestart();

        Message got = Jms.next(consumer(jms.session(JmsClient.QPID), "warm"));
        assertThat(Jms.text(got)).isEqualTo("{\"temp\":21.5}");
        assertThat(got.getObjectProperty("temp")).isEqualTo(21.5);
    }

    @Test
    void anEnvelopeCannotNameAnAddressThatTheRulesDeny() {
        assertThatThrownBy(() -> publish("up/dev7", "{'reply_to':'topic://secret','body':{}}"))
                .isInstanceOf(MqttException.class);
        BROKER.awaitLog("may not ask for a reply at topic://secret");
    }

    @Test
    void explainShowsTheTransformers() throws IOException {
        Object file = Files.writeString(BROKER.folder().resolve("explained.toml"), documentedRoutes());

        assertThat(Broker.command("explain", "topic://up.dev7", "--config", file)
                        .succeeded())
                .contains("transform = [json-unwrap (allow_to = true)]", "cannot read goes to queue://DLQ");
    }

    private void publish(String topic, String json) throws MqttException {
        device.publish(topic, json.replace('\'', '"').getBytes(UTF_8), 1, false);
    }

    private JsonNode nextDown() throws Exception {
        byte[] envelope = down.poll(30, SECONDS);
        assertThat(envelope).as("a message for the device").isNotNull();
        return new ObjectMapper().readTree(envelope);
    }

    private static MessageConsumer consumer(Session session, String queue) throws Exception {
        return session.createConsumer(session.createQueue(queue));
    }

    private static String allowed(String... topics) {
        StringBuilder rules = new StringBuilder();
        for (String topic : topics) {
            rules.append("[[auth.rule]]\nrole = 'anonymous'\nallow = ['send', 'receive']\nmatch = 'topic://")
                    .append(topic)
                    .append(".>'\n");
        }
        return rules.toString();
    }

    private static String documentedRoutes() {
        try {
            return Pattern.compile("(?s)```toml\n(.*?)```")
                    .matcher(Files.readString(Checkout.file("docs/transformers.md")))
                    .results()
                    .map(block -> block.group(1))
                    .collect(Collectors.joining());
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }
}

package io.dragoman.interop.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.hivemq.client.mqtt.MqttGlobalPublishFilter;
import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.mqtt5.Mqtt5BlockingClient;
import com.hivemq.client.mqtt.mqtt5.Mqtt5Client;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5PayloadFormatIndicator;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5Publish;
import io.dragoman.interop.support.Broker;
import jakarta.jms.BytesMessage;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.UnsignedLong;
import org.apache.qpid.proton.amqp.messaging.AmqpValue;
import org.apache.qpid.proton.amqp.messaging.ApplicationProperties;
import org.apache.qpid.proton.amqp.messaging.Properties;
import org.apache.qpid.proton.amqp.messaging.Source;
import org.apache.qpid.proton.amqp.transport.Attach;
import org.apache.qpid.proton.amqp.transport.Close;
import org.apache.qpid.proton.amqp.transport.Disposition;
import org.apache.qpid.proton.amqp.transport.Role;
import org.apache.qpid.proton.amqp.transport.Transfer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** AMQP applications that talk with an MQTT 5 client, and with each other. */
class MqttBridgeTest {
    @RegisterExtension
    static final Broker BROKER = new Broker().config("""
            [[route]]
            from = "topic://plant.{device}"
            to = "queue://routed"
            group = "{device}"
            properties = { device = "{device}" }
            """);

    @RegisterExtension
    final Jms jms = new Jms(BROKER);

    private Mqtt5BlockingClient mqtt;
    private Mqtt5BlockingClient.Mqtt5Publishes publishes;

    @BeforeEach
    void connect() {
        mqtt = Mqtt5Client.builder()
                .serverHost(Broker.HOST)
                .serverPort(BROKER.port())
                .buildBlocking();
        mqtt.connect();
        publishes = mqtt.publishes(MqttGlobalPublishFilter.ALL);
    }

    @AfterEach
    void disconnect() {
        publishes.close();
        mqtt.disconnect();
    }

    static Stream<Object> correlations() {
        return Stream.of(
                UnsignedLong.valueOf(-7L),
                new UUID(1, 2),
                new Binary(new byte[] {0, -1}),
                new Binary(new byte[] {'7'}),
                "7");
    }

    @ParameterizedTest
    @MethodSource("correlations")
    void aRequesterGetsItsCorrelationIdBackFromAnMqttResponder(Object correlation) throws InterruptedException {
        mqtt.subscribeWith().topicFilter("service").send();
        try (Peer requester = request("topic://service", correlation)) {
            Mqtt5Publish request = nextPublish();
            mqtt.publishWith()
                    .topic(request.getResponseTopic().orElseThrow())
                    .correlationData(request.getCorrelationData().orElseThrow())
                    .send();

            requester.skipTo(Transfer.class);
            assertThat(requester.nextSection(Properties.class).getCorrelationId())
                    .isEqualTo(correlation);
        }
    }

    @ParameterizedTest
    @MethodSource("correlations")
    void aRequesterGetsItsCorrelationIdBackFromAJmsResponder(Object correlation) throws JMSException {
        Session session = jms.session();
        try (Peer requester = request("service", correlation)) {
            Message request = Jms.next(session.createConsumer(session.createQueue("service")));
            Message reply = session.createMessage();
            reply.setJMSCorrelationID(request.getJMSCorrelationID());
            session.createProducer(request.getJMSReplyTo()).send(reply);

            requester.skipTo(Transfer.class);
            assertThat(requester.nextSection(Properties.class).getCorrelationId())
                    .isEqualTo(correlation);
        }
    }

    @Test
    void idsThatTheBrokerMakesAreStringsThatDifferAndLast() {
        mqtt.publishWith().topic("$queue/ids").qos(MqttQos.AT_LEAST_ONCE).send();
        mqtt.publishWith().topic("$queue/ids").qos(MqttQos.AT_LEAST_ONCE).send();

        List<Object> ids = readTwoIdsWithoutSettling();
        assertThat(ids).hasOnlyElementsOfType(String.class).doesNotHaveDuplicates();
        assertThat(readTwoIdsWithoutSettling()).isEqualTo(ids);
    }

    @Test
    void jmsSeesTheRightClassOfMessageAndDestination() throws JMSException {
        Session session = jms.session();
        MessageConsumer consumer = session.createConsumer(session.createTopic("kinds.>"));
        mqtt.publishWith()
                .topic("kinds/text")
                .payload("Grüße".getBytes(UTF_8))
                .payloadFormatIndicator(Mqtt5PayloadFormatIndicator.UTF_8)
                .userProperties()
                .add("unit", "C")
                .applyUserProperties()
                .responseTopic("$queue/answers")
                .send();
        mqtt.publishWith()
                .topic("kinds/bytes")
                .payload(new byte[] {0, -1})
                .contentType("application/x-java-serialized-object")
                .send();

        TextMessage text = (TextMessage) Jms.next(consumer);
        assertThat(text.getText()).isEqualTo("Grüße");
        assertThat(text.getStringProperty("unit")).isEqualTo("C");
        assertThat(text.getJMSDestination()).isEqualTo(session.createTopic("topic://kinds.text"));
        assertThat(text.getJMSReplyTo()).isEqualTo(session.createQueue("queue://answers"));
        assertThat(((BytesMessage) Jms.next(consumer)).getBody(byte[].class)).containsExactly(0, -1);
    }

    @Test
    void theReplyAddressThatJmsIsShownWorksWithAndWithoutTheRelay() throws JMSException, InterruptedException {
        Session session = jms.session();
        MessageConsumer consumer = session.createConsumer(session.createQueue("questions"));
        mqtt.subscribeWith().topicFilter("answers/7").send();
        mqtt.publishWith().topic("$queue/questions").responseTopic("answers/7").send();

        Destination replyTo = Jms.next(consumer).getJMSReplyTo();
        assertThat(replyTo).isInstanceOf(Topic.class);
        Jms.send(session, replyTo, "direct");
        session.createProducer(null).send(replyTo, session.createTextMessage("relayed"));
        assertThat(nextPublish().getPayloadAsBytes()).asString(UTF_8).isEqualTo("direct");
        assertThat(nextPublish().getPayloadAsBytes()).asString(UTF_8).isEqualTo("relayed");
    }

    @Test
    void aTemporaryQueueStaysOneOnItsWayThroughMqtt() throws JMSException, InterruptedException {
        Session session = jms.session();
        TemporaryQueue replies = session.createTemporaryQueue();
        mqtt.subscribeWith().topicFilter("echo").send();
        Message request = session.createMessage();
        request.setJMSReplyTo(replies);
        session.createProducer(session.createTopic("echo")).send(request);
        var responseTopic = nextPublish().getResponseTopic().orElseThrow();
        mqtt.publishWith().topic(responseTopic).responseTopic(responseTopic).send();

        Message reply = Jms.next(session.createConsumer(replies));
        assertThat(List.of(reply.getJMSDestination(), reply.getJMSReplyTo())).containsOnly(replies);
    }

    @Test
    void mqttSeesNoAmqpEncoding() throws InterruptedException {
        mqtt.subscribeWith().topicFilter("plain").send();
        try (Peer sender = Peer.sender(BROKER, "topic://plain")) {
            sender.send(
                    Peer.transfer(0),
                    new ApplicationProperties(Map.of("n", UnsignedLong.valueOf(-1L))),
                    new AmqpValue("text"));
            sender.send(Peer.transfer(1), new AmqpValue(new Binary(new byte[] {0, -1})));
            sender.send(Peer.transfer(2), new AmqpValue(Map.of(Symbol.valueOf("k"), List.of(Peer.uint(1), true))));

            Mqtt5Publish text = nextPublish();
            assertThat(text.getPayloadAsBytes()).asString(UTF_8).isEqualTo("text");
            assertThat(text.getUserProperties().asList().get(0).getValue()).hasToString("18446744073709551615");
            assertThat(nextPublish().getPayloadAsBytes()).containsExactly(0, -1);
            assertThat(nextPublish().getPayloadAsBytes()).asString(UTF_8).isEqualTo("{\"k\":[1,true]}");
        }
    }

    @Test
    void aRouteAddsToAnAmqpMessageAndKeepsItsTypes() {
        try (Peer sender = Peer.sender(BROKER, "topic://plant.7");
                Peer receiver = Peer.receiver(BROKER, "routed", 1)) {
            sender.send(Peer.transfer(0), new ApplicationProperties(Map.of("n", Peer.uint(1))), new AmqpValue('x'));

            receiver.expect(Transfer.class);
            assertThat(receiver.nextSection(Properties.class).getGroupId()).isEqualTo("7");
            assertThat(receiver.nextSection(ApplicationProperties.class).getValue())
                    .isEqualTo(Map.of("n", Peer.uint(1), "device", "7", "dragoman_source", "topic://plant.7"));
            assertThat(receiver.nextSection(AmqpValue.class).getValue()).isEqualTo('x');
        }
    }

    /** Sends a request whose reply address is a dynamic node, and returns the peer that reads that node. */
    private static Peer request(String address, Object correlation) {
        Peer requester = Peer.begun(BROKER);
        Attach dynamic = Peer.attach(Role.RECEIVER, 0, null);
        ((Source) dynamic.getSource()).setDynamic(true);
        Properties properties = new Properties();
        properties.setReplyTo(requester
                .send(dynamic)
                .send(Peer.credit(0, 1))
                .expect(Attach.class)
                .getSource()
                .getAddress());
        properties.setCorrelationId(correlation);
        try (Peer sender = Peer.sender(BROKER, address)) {
            sender.send(Peer.transfer(0), properties, new AmqpValue("ping")).expect(Disposition.class);
        }
        return requester;
    }

    private static List<Object> readTwoIdsWithoutSettling() {
        try (Peer receiver = Peer.receiver(BROKER, "ids", 2)) {
            List<Object> ids = new ArrayList<>();
            while (ids.size() < 2) {
                receiver.expect(Transfer.class);
                ids.add(receiver.nextSection(Properties.class).getMessageId());
            }
            receiver.send(new Close()).expect(Close.class);
            return ids;
        }
    }

    private Mqtt5Publish nextPublish() throws InterruptedException {
        return publishes.receive(30, SECONDS).orElseThrow();
    }
}

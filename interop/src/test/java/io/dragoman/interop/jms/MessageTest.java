package io.dragoman.interop.jms;

import static io.dragoman.interop.jms.Jms.next;
import static io.dragoman.interop.jms.Jms.send;
import static io.dragoman.interop.jms.Jms.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.jms.StreamMessage;
import jakarta.jms.Topic;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every kind of JMS message, from each library to each. */
@ParameterizedClass
@MethodSource("pairs")
class MessageTest {
    @RegisterExtension
    static final Broker BROKER = new Broker();

    private static final Map<String, Object> TYPED = Map.of(
            "flag",
            true,
            "tiny",
            (byte) -1,
            "small",
            (short) 2,
            "whole",
            3,
            "large",
            4L,
            "single",
            5.5f,
            "wide",
            6.5,
            "words",
            "Grüße 温度");

    @RegisterExtension
    final Jms jms = new Jms(BROKER);

    @Parameter(0)
    JmsClient sender;

    @Parameter(1)
    JmsClient receiver;

    private Session writing;
    private Session reading;
    private MessageConsumer consumer;

    static Stream<Arguments> pairs() {
        return Stream.of(
                Arguments.of(JmsClient.ACTIVEMQ_6, JmsClient.ACTIVEMQ_5),
                Arguments.of(JmsClient.ACTIVEMQ_5, JmsClient.QPID),
                Arguments.of(JmsClient.QPID, JmsClient.ACTIVEMQ_6),
                Arguments.of(JmsClient.QPID, JmsClient.QPID));
    }

    @BeforeEach
    void connect() throws JMSException {
        writing = jms.session(sender);
        reading = jms.session(receiver);
        consumer = reading.createConsumer(reading.createQueue(jms.name()));
    }

    @Test
    void textKeepsEveryCharacter() throws JMSException {
        for (String sent : List.of("", "plain", "Grüße \0 温度 🌡", "long ".repeat(20_000))) {
            assertThat(text(pass(writing.createTextMessage(sent)))).isEqualTo(sent);
        }
    }

    @Test
    void bytesStayBytes() throws JMSException {
        BytesMessage sent = writing.createBytesMessage();
        sent.writeBytes(new byte[] {0, -1, 2});
        BytesMessage received = (BytesMessage) pass(sent);
        byte[] body = new byte[(int) received.getBodyLength()];
        received.readBytes(body);
        assertThat(body).containsExactly(0, -1, 2);
    }

    @Test
    void aMapKeepsItsTypes() throws JMSException {
        MapMessage sent = writing.createMapMessage();
        for (Map.Entry<String, Object> entry : TYPED.entrySet()) {
            sent.setObject(entry.getKey(), entry.getValue());
        }
        sent.setBytes("bytes", new byte[] {1, 2});
        MapMessage received = (MapMessage) pass(sent);
        for (Map.Entry<String, Object> entry : TYPED.entrySet()) {
            assertThat(received.getObject(entry.getKey())).isEqualTo(entry.getValue());
        }
        assertThat(received.getBytes("bytes")).containsExactly(1, 2);
    }

    @Test
    void aStreamKeepsItsTypesAndOrder() throws JMSException {
        List<Object> values = List.copyOf(TYPED.values());
        StreamMessage sent = writing.createStreamMessage();
        for (Object value : values) {
            sent.writeObject(value);
        }
        StreamMessage received = (StreamMessage) pass(sent);
        for (Object value : values) {
            assertThat(received.readObject()).isEqualTo(value);
        }
    }

    @Test
    void propertiesKeepTheirTypes() throws JMSException {
        Message sent = writing.createMessage();
        for (Map.Entry<String, Object> entry : TYPED.entrySet()) {
            sent.setObjectProperty(entry.getKey(), entry.getValue());
        }
        Message received = pass(sent);
        for (Map.Entry<String, Object> entry : TYPED.entrySet()) {
            assertThat(received.getObjectProperty(entry.getKey())).isEqualTo(entry.getValue());
        }
    }

    @Test
    void headersArrive() throws JMSException {
        Message sent = writing.createTextMessage("x");
        sent.setJMSCorrelationID("order-17");
        sent.setJMSType("invoice");
        sent.setJMSReplyTo(writing.createTopic("answers"));
        sent.setStringProperty("JMSXGroupID", "customer-4");
        sent.setIntProperty("JMSXGroupSeq", 3);
        writing.createProducer(writing.createQueue(jms.name())).send(sent, DeliveryMode.NON_PERSISTENT, 7, 600_000);

        Message received = next(consumer);
        assertThat(received.getJMSMessageID()).isEqualTo(sent.getJMSMessageID());
        assertThat(received.getJMSCorrelationID()).isEqualTo("order-17");
        assertThat(received.getJMSType()).isEqualTo("invoice");
        assertThat(((Topic) received.getJMSReplyTo()).getTopicName()).endsWith("answers");
        assertThat(((Queue) received.getJMSDestination()).getQueueName()).endsWith(jms.name());
        assertThat(received.getStringProperty("JMSXGroupID")).isEqualTo("customer-4");
        assertThat(received.getIntProperty("JMSXGroupSeq")).isEqualTo(3);
        assertThat(received.getJMSDeliveryMode()).isEqualTo(DeliveryMode.NON_PERSISTENT);
        assertThat(received.getJMSPriority()).isEqualTo(7);
        assertThat(received.getJMSTimestamp()).isEqualTo(sent.getJMSTimestamp());
        assertThat(received.getJMSExpiration()).isEqualTo(sent.getJMSExpiration());
        assertThat(received.getJMSRedelivered()).isFalse();
    }

    private Message pass(Message message) throws JMSException {
        send(writing, writing.createQueue(jms.name()), message);
        return next(consumer);
    }
}

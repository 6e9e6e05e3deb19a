package io.dragoman.interop.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.access.Users;
import io.dragoman.interop.support.Broker;
import jakarta.jms.Connection;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.qpid.jms.JmsConnectionFactory;

/** A JMS application at any AMQP broker. Addresses are written with their schemes. */
final class Application implements AutoCloseable {
    static final String MARKER = "marker";

    private final Connection connection;
    private final Session sending;

    Application(Broker broker) throws JMSException {
        this(broker.port(), null);
    }

    Application(int port, String user) throws JMSException {
        connection = new JmsConnectionFactory("amqp://" + Broker.HOST + ":" + port)
                .createConnection(user, user == null ? null : Users.PASSWORD);
        sending = connection.createSession(Session.SESSION_TRANSACTED);
        connection.start();
    }

    static List<String> numbers(int from, int to) {
        return IntStream.range(from, to).mapToObj(Integer::toString).toList();
    }

    static Message next(MessageConsumer consumer) throws JMSException {
        Message message = consumer.receive(Links.PATIENCE.toMillis());
        assertThat(message).as("the next message").isNotNull();
        return message;
    }

    static List<String> untilMarker(MessageConsumer consumer) throws JMSException {
        List<String> texts = new ArrayList<>();
        for (String text = textOf(next(consumer)); !text.equals(MARKER); text = textOf(next(consumer))) {
            texts.add(text);
        }
        return texts;
    }

    static String textOf(Message message) throws JMSException {
        return message.isBodyAssignableTo(String.class)
                ? message.getBody(String.class)
                : new String(message.getBody(byte[].class), StandardCharsets.UTF_8);
    }

    void send(String address, String... texts) throws JMSException {
        send(address, List.of(texts), Map.of());
    }

    void send(String address, List<String> texts, Map<String, Object> properties) throws JMSException {
        try (MessageProducer producer = sending.createProducer(destination(address))) {
            for (String text : texts) {
                Message message = sending.createTextMessage(text);
                for (Map.Entry<String, Object> property : properties.entrySet()) {
                    message.setObjectProperty(property.getKey(), property.getValue());
                }
                producer.send(message);
            }
            sending.commit();
        }
    }

    MessageConsumer consumer(String address) throws JMSException {
        return consumer(address, null);
    }

    MessageConsumer consumer(String address, String selector) throws JMSException {
        return connection.createSession().createConsumer(destination(address), selector);
    }

    /** One that is sent its prefetch, and acknowledges nothing. */
    MessageConsumer idler(String address) throws JMSException {
        return connection.createSession(Session.CLIENT_ACKNOWLEDGE).createConsumer(destination(address));
    }

    @Override
    public void close() throws JMSException {
        connection.close();
    }

    private Destination destination(String address) throws JMSException {
        String name = address.substring(address.indexOf("://") + "://".length());
        return address.startsWith("queue") ? sending.createQueue(name) : sending.createTopic(name);
    }
}

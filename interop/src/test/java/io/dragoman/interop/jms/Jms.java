package io.dragoman.interop.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.dragoman.interop.support.Broker;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Opens JMS connections and names destinations for one test, and closes the connections after it. */
public final class Jms implements AfterEachCallback {
    public static final long PATIENCE_MILLIS = 30_000;

    private static final AtomicInteger TESTS = new AtomicInteger();

    private final Broker broker;
    private final String name = "test" + TESTS.incrementAndGet();
    private final List<Connection> connections = new ArrayList<>();

    public Jms(Broker broker) {
        this.broker = broker;
    }

    /** A name that no other test uses. */
    public String name() {
        return name;
    }

    /** A started connection. Each option is a {@code name=value} of the client's URL. */
    public Connection connect(JmsClient client, String... options) throws JMSException {
        return connect(client.factory(broker.port(), String.join("&", options)));
    }

    public Connection connect(ConnectionFactory factory) throws JMSException {
        return start(factory.createConnection());
    }

    public <C extends Connection> C start(C connection) throws JMSException {
        connections.add(connection);
        connection.start();
        return connection;
    }

    /** A session that acknowledges by itself, on a connection of its own. */
    public Session session(JmsClient client, String... options) throws JMSException {
        return session(connect(client, options), Session.AUTO_ACKNOWLEDGE);
    }

    public static Session session(Connection connection, int mode) throws JMSException {
        return connection.createSession(mode == Session.SESSION_TRANSACTED, mode);
    }

    public static void send(Session session, Destination destination, String... texts) throws JMSException {
        try (MessageProducer producer = session.createProducer(destination)) {
            for (String text : texts) {
                producer.send(session.createTextMessage(text));
            }
        }
    }

    /** Sends a text with one property. */
    public static void sendWith(Session session, Destination destination, String text, String property, Object value)
            throws JMSException {
        Message message = session.createTextMessage(text);
        message.setObjectProperty(property, value);
        send(session, destination, message);
    }

    public static void send(Session session, Destination destination, Message message) throws JMSException {
        try (MessageProducer producer = session.createProducer(destination)) {
            producer.send(message);
        }
    }

    public static Message next(MessageConsumer consumer) throws JMSException {
        Message message = consumer.receive(PATIENCE_MILLIS);
        assertThat(message).as("the next message").isNotNull();
        return message;
    }

    public static String text(Message message) throws JMSException {
        return ((TextMessage) message).getText();
    }

    /** The next texts. One that is marked as redelivered has its delivery count after it, as in {@code a#2}. */
    public static List<String> texts(MessageConsumer consumer, int count) throws JMSException {
        List<String> texts = new ArrayList<>();
        while (texts.size() < count) {
            Message message = next(consumer);
            texts.add(text(message)
                    + (message.getJMSRedelivered() ? "#" + message.getIntProperty("JMSXDeliveryCount") : ""));
        }
        return texts;
    }

    /** All that waits in a queue, as {@link #texts} spells it. It sends a marker to find the end. */
    public List<String> drain(JmsClient client, String queueName) throws JMSException {
        try (Connection connection = connect(client)) {
            Session session = session(connection, Session.AUTO_ACKNOWLEDGE);
            Queue queue = session.createQueue(queueName);
            send(session, queue, "the end");
            MessageConsumer consumer = session.createConsumer(queue);
            List<String> texts = new ArrayList<>();
            while (!texts.remove("the end")) {
                texts.addAll(texts(consumer, 1));
            }
            return texts;
        }
    }

    /** Waits until the admin port shows this number for a queue. */
    public void awaitQueue(String queueName, String field, int value) {
        await().untilAsserted(() -> assertThat(
                        broker.admin("/api/v1/queues/" + queueName).get(field).asInt())
                .as("%s of %s", field, queueName)
                .isEqualTo(value));
    }

    public static String[] numbers(int count) {
        return IntStream.range(0, count).mapToObj(Integer::toString).toArray(String[]::new);
    }

    @Override
    public void afterEach(ExtensionContext context) throws JMSException {
        for (Connection connection : connections) {
            connection.close();
        }
    }
}

package io.dragoman.interop.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import jakarta.jms.Connection;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.List;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Opens Qpid JMS connections for one test, and closes them after it. */
final class Jms implements AfterEachCallback {
    static final long PATIENCE_MILLIS = 30_000;

    private final Broker broker;
    private final List<Connection> connections = new ArrayList<>();

    Jms(Broker broker) {
        this.broker = broker;
    }

    /** A started connection. Each option is a {@code name=value} of the client's URI. */
    Connection connect(String... options) throws JMSException {
        String uri = "amqp://" + Broker.HOST + ":" + broker.port() + "?" + String.join("&", options);
        Connection connection = new JmsConnectionFactory(uri).createConnection();
        connections.add(connection);
        connection.start();
        return connection;
    }

    /** A session that acknowledges by itself, on a connection of its own. */
    Session session(String... options) throws JMSException {
        return connect(options).createSession();
    }

    static void send(Session session, Destination destination, String... texts) throws JMSException {
        try (MessageProducer producer = session.createProducer(destination)) {
            for (String text : texts) {
                producer.send(session.createTextMessage(text));
            }
        }
    }

    static Message next(MessageConsumer consumer) throws JMSException {
        Message message = consumer.receive(PATIENCE_MILLIS);
        assertThat(message).as("the next message").isNotNull();
        return message;
    }

    static List<String> texts(MessageConsumer consumer, int count) throws JMSException {
        List<String> texts = new ArrayList<>();
        while (texts.size() < count) {
            texts.add(next(consumer).getBody(String.class));
        }
        return texts;
    }

    @Override
    public void afterEach(ExtensionContext context) throws JMSException {
        for (Connection connection : connections) {
            connection.close();
        }
    }
}

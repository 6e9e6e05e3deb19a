package io.dragoman.interop.policy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.dragoman.interop.support.Broker;
import jakarta.jms.Destination;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.Message;
import java.util.ArrayList;
import java.util.List;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.apache.qpid.jms.JmsQueue;
import org.apache.qpid.jms.JmsTopic;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Opens Qpid JMS connections for one test, and closes them after it. */
final class Applications implements AfterEachCallback {
    private static final long PATIENCE_MILLIS = 30_000;

    private final Broker broker;
    private final List<JMSContext> contexts = new ArrayList<>();
    private JMSContext usual;

    Applications(Broker broker) {
        this.broker = broker;
    }

    /** Each option is a {@code name=value} of the client's URI. */
    JMSContext connect(int sessionMode, String... options) {
        return connectAt(broker.port(), sessionMode, options);
    }

    JMSContext connectAt(int port, int sessionMode, String... options) {
        String uri = "amqp://" + Broker.HOST + ":" + port + "?" + String.join("&", options);
        JMSContext context = new JmsConnectionFactory(uri).createContext(sessionMode);
        contexts.add(context);
        return context;
    }

    /** The connection that the calls below share, so that the broker sees them in order. */
    JMSContext usual() {
        usual = usual == null ? connect(JMSContext.AUTO_ACKNOWLEDGE) : usual;
        return usual;
    }

    JMSProducer producer() {
        return usual().createProducer();
    }

    void send(String address, String... texts) {
        for (String text : texts) {
            producer().send(at(address), text);
        }
    }

    JMSConsumer consume(String address) {
        return usual().createConsumer(at(address));
    }

    JMSConsumer events(String kind) {
        return consume("topic://$events." + kind);
    }

    static Destination at(String address) {
        return address.startsWith("topic://") ? new JmsTopic(address) : new JmsQueue(address);
    }

    static Message next(JMSConsumer consumer) {
        Message message = consumer.receive(PATIENCE_MILLIS);
        assertThat(message).as("the next message").isNotNull();
        return message;
    }

    static List<String> texts(JMSConsumer consumer, int count) throws JMSException {
        List<String> texts = new ArrayList<>();
        while (texts.size() < count) {
            texts.add(next(consumer).getBody(String.class));
        }
        return texts;
    }

    /** The next event with this value in this field. What other tests left behind may cause events too. */
    static JsonNode eventWith(JMSConsumer events, String field, String value)
            throws JMSException, JsonProcessingException {
        JsonNode event;
        do {
            event = new ObjectMapper().readTree(next(events).getBody(String.class));
        } while (!event.path(field).asText().equals(value));
        return event;
    }

    @Override
    public void afterEach(ExtensionContext context) {
        contexts.forEach(JMSContext::close);
    }
}

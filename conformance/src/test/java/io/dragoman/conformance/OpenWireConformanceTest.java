package io.dragoman.conformance;

import static io.dragoman.conformance.Bundled.PATIENCE_SECONDS;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Identifier;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import io.dragoman.testkit.Arrival;
import io.dragoman.testkit.ProtocolClient;
import io.dragoman.testkit.ProtocolConformance;
import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.ActiveMQSession;
import org.apache.activemq.command.ActiveMQDestination;
import org.apache.activemq.command.ActiveMQMapMessage;

/** ActiveMQ's JMS client, speaking OpenWire. */
class OpenWireConformanceTest extends ProtocolConformance {
    private static final String CONTENT_TYPE = "contentType";

    @Override
    protected Path pluginJar(Path folder) {
        return Bundled.jar("openwire");
    }

    @Override
    protected ProtocolClient connect(InetSocketAddress broker, String user, String password) throws JMSException {
        var factory =
                new ActiveMQConnectionFactory("tcp://" + broker.getAddress().getHostAddress() + ":" + broker.getPort());
        factory.getPrefetchPolicy().setAll(window());
        factory.getRedeliveryPolicy().setInitialRedeliveryDelay(0);
        factory.setSendTimeout(1000 * PATIENCE_SECONDS);
        Connection connection = factory.createConnection(user, password);
        try {
            connection.start();
            return new Adapter(connection);
        } catch (JMSException refused) {
            connection.close();
            throw refused;
        }
    }

    private static final class Adapter implements ProtocolClient {
        private final Connection connection;
        private final Session session;
        private final MessageProducer producer;
        private MessageConsumer consumer;

        Adapter(Connection connection) throws JMSException {
            this.connection = connection;
            session = connection.createSession(false, ActiveMQSession.INDIVIDUAL_ACKNOWLEDGE);
            producer = session.createProducer(null);
        }

        @Override
        public void send(Message message) throws JMSException {
            jakarta.jms.Message sent = withBody(message.body());
            for (Property property : message.properties()) {
                sent.setStringProperty(property.name(), property.text());
            }
            if (message.contentType() != null) {
                sent.setStringProperty(CONTENT_TYPE, message.contentType());
            }
            sent.setJMSReplyTo(message.replyTo() == null ? null : spell(message.replyTo()));
            sent.setJMSCorrelationID(
                    message.correlation() == null ? null : message.correlation().asText());
            producer.send(spell(message.address()), sent);
        }

        @Override
        public void subscribe(Address source) throws JMSException {
            consumer = session.createConsumer(spell(source));
        }

        @Override
        public Arrival receive(Duration timeout) throws JMSException {
            jakarta.jms.Message got = consumer.receive(timeout.toMillis());
            if (got == null) {
                return null;
            }
            List<Property> properties = new ArrayList<>();
            for (var names = got.getPropertyNames(); names.hasMoreElements(); ) {
                String name = (String) names.nextElement();
                properties.add(Property.typed(name, got.getStringProperty(name)));
            }
            Message message = Message.to(Address.parse(got.getJMSDestination().toString()))
                    .body(bodyOf(got))
                    .properties(properties)
                    .contentType(got.getStringProperty(CONTENT_TYPE))
                    .replyTo(
                            got.getJMSReplyTo() == null
                                    ? null
                                    : Address.parse(got.getJMSReplyTo().toString()))
                    .correlation(
                            got.getJMSCorrelationID() == null ? null : Identifier.fromText(got.getJMSCorrelationID()))
                    .build();
            return Arrival.of(message)
                    .withAcknowledgement(got::acknowledge)
                    .withFailure(session::recover)
                    .withRedelivered(got.getJMSRedelivered());
        }

        @Override
        public void close() throws JMSException {
            connection.close();
        }

        private jakarta.jms.Message withBody(Body body) throws JMSException {
            if (body.kind() == Body.Kind.TEXT) {
                return session.createTextMessage(body.content().text());
            }
            BytesMessage bytes = session.createBytesMessage();
            bytes.writeBytes(body.content().toArray());
            return bytes;
        }

        private static Body bodyOf(jakarta.jms.Message message) throws JMSException {
            if (message instanceof BytesMessage bytes) {
                byte[] content = new byte[(int) bytes.getBodyLength()];
                bytes.readBytes(content);
                return Body.bytes(Bytes.wrap(content));
            }
            return message instanceof ActiveMQMapMessage map
                    ? Body.map(map.getContentMap())
                    : Body.text(((TextMessage) message).getText());
        }

        private static Destination spell(Address address) {
            return ActiveMQDestination.createDestination(address.toString(), ActiveMQDestination.QUEUE_TYPE);
        }
    }
}

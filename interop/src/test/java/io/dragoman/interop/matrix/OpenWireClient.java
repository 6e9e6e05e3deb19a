package io.dragoman.interop.matrix;

import io.dragoman.interop.support.Broker;
import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.command.ActiveMQDestination;

/** ActiveMQ's JMS client, speaking OpenWire. */
final class OpenWireClient implements Client {
    private final Connection connection;
    private final Session session;
    private final MessageProducer producer;

    OpenWireClient(int port, String user, String password) throws JMSException {
        connection =
                new ActiveMQConnectionFactory("tcp://" + Broker.HOST + ":" + port).createConnection(user, password);
        connection.start();
        session = connection.createSession();
        producer = session.createProducer(null);
    }

    @Override
    public String spell(String address) {
        return address;
    }

    @Override
    public void send(String destination, Letter letter) throws JMSException {
        Message message = messageOf(letter.body);
        for (Map.Entry<String, String> property : letter.properties.entrySet()) {
            message.setStringProperty(property.getKey(), property.getValue());
        }
        if (letter.contentType != null) {
            message.setStringProperty("contentType", letter.contentType);
        }
        if (letter.group != null) {
            message.setStringProperty("JMSXGroupID", letter.group);
        }
        message.setJMSReplyTo(letter.replyTo == null ? null : parse(letter.replyTo));
        message.setJMSCorrelationID((String) letter.correlation);
        producer.send(
                parse(destination),
                message,
                letter.persistent ? DeliveryMode.PERSISTENT : DeliveryMode.NON_PERSISTENT,
                letter.priority == null ? Message.DEFAULT_PRIORITY : letter.priority,
                letter.expiresAt == null ? 0 : letter.expiresAt - System.currentTimeMillis());
    }

    @Override
    public Inbox subscribe(String destination) throws JMSException {
        MessageConsumer consumer = session.createConsumer(parse(destination));
        return new Inbox(destination, () -> {
            Message message = consumer.receive(TimeUnit.SECONDS.toMillis(PATIENCE_SECONDS));
            return message == null ? null : read(message);
        });
    }

    @Override
    public Inbox subscribeToReplies() throws JMSException {
        return subscribe(session.createTemporaryQueue().toString());
    }

    @Override
    public void close() throws JMSException {
        connection.close();
    }

    private static Destination parse(String destination) {
        return ActiveMQDestination.createDestination(destination, ActiveMQDestination.QUEUE_TYPE);
    }

    private Message messageOf(Object body) throws JMSException {
        if (body instanceof byte[] bytes) {
            BytesMessage message = session.createBytesMessage();
            message.writeBytes(bytes);
            return message;
        }
        if (body instanceof Map<?, ?> entries) {
            MapMessage message = session.createMapMessage();
            for (Map.Entry<?, ?> entry : entries.entrySet()) {
                message.setObject((String) entry.getKey(), entry.getValue());
            }
            return message;
        }
        return session.createTextMessage((String) body);
    }

    private static Letter read(Message message) throws JMSException {
        Letter letter = new Letter(bodyOf(message));
        for (Enumeration<?> names = message.getPropertyNames(); names.hasMoreElements(); ) {
            String name = (String) names.nextElement();
            letter.properties.put(name, String.valueOf(message.getObjectProperty(name)));
        }
        letter.whole = message;
        letter.persistent = message.getJMSDeliveryMode() == DeliveryMode.PERSISTENT;
        letter.contentType = message.getStringProperty("contentType");
        letter.priority = message.getJMSPriority();
        letter.group = message.getStringProperty("JMSXGroupID");
        letter.expiresAt = message.getJMSExpiration() == 0 ? null : message.getJMSExpiration();
        letter.replyTo =
                message.getJMSReplyTo() == null ? null : message.getJMSReplyTo().toString();
        letter.correlation = message.getJMSCorrelationID();
        return letter;
    }

    private static Object bodyOf(Message message) throws JMSException {
        if (message instanceof BytesMessage bytes) {
            byte[] body = new byte[(int) bytes.getBodyLength()];
            bytes.readBytes(body);
            return body;
        }
        if (message instanceof MapMessage map) {
            Map<String, Object> entries = new HashMap<>();
            for (Enumeration<?> names = map.getMapNames(); names.hasMoreElements(); ) {
                String name = (String) names.nextElement();
                entries.put(name, map.getObject(name));
            }
            return entries;
        }
        return ((TextMessage) message).getText();
    }
}

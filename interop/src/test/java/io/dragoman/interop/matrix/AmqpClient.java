package io.dragoman.interop.matrix;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.dragoman.interop.support.Broker;
import java.util.Map;
import org.apache.qpid.protonj2.client.Connection;
import org.apache.qpid.protonj2.client.ConnectionOptions;
import org.apache.qpid.protonj2.client.Delivery;
import org.apache.qpid.protonj2.client.Message;
import org.apache.qpid.protonj2.client.Receiver;
import org.apache.qpid.protonj2.client.exceptions.ClientException;
import org.apache.qpid.protonj2.types.Binary;

/** The ProtonJ2 client, speaking AMQP 1.0. */
final class AmqpClient implements Client {
    private final org.apache.qpid.protonj2.client.Client container = org.apache.qpid.protonj2.client.Client.create();
    private final Connection connection;

    AmqpClient(int port, String user, String password) throws Exception {
        connection = container.connect(
                Broker.HOST, port, new ConnectionOptions().user(user).password(password));
        try {
            connection.openFuture().get(PATIENCE_SECONDS, SECONDS);
        } catch (Exception refused) {
            container.close();
            throw refused;
        }
    }

    @Override
    public String spell(String address) {
        return address;
    }

    @Override
    public void send(String destination, Letter letter) throws ClientException {
        Message<?> message = messageOf(letter.body)
                .to(destination)
                .durable(letter.persistent)
                .contentType(letter.contentType)
                .groupId(letter.group)
                .replyTo(letter.replyTo)
                .correlationId(letter.correlation instanceof byte[] bytes ? new Binary(bytes) : letter.correlation);
        for (Map.Entry<String, String> property : letter.properties.entrySet()) {
            message.property(property.getKey(), property.getValue());
        }
        if (letter.priority != null) {
            message.priority(letter.priority.byteValue());
        }
        if (letter.expiresAt != null) {
            message.absoluteExpiryTime(letter.expiresAt);
        }
        connection.send(message).awaitAccepted(PATIENCE_SECONDS, SECONDS);
    }

    @Override
    public Inbox subscribe(String destination) throws Exception {
        return inboxOf(connection.openReceiver(destination));
    }

    @Override
    public Inbox subscribeToReplies() throws Exception {
        return inboxOf(connection.openDynamicReceiver());
    }

    @Override
    public void close() {
        container.close();
    }

    private static Message<?> messageOf(Object body) {
        return body instanceof byte[] bytes ? Message.create(bytes) : Message.create(body);
    }

    private static Inbox inboxOf(Receiver receiver) throws Exception {
        receiver.openFuture().get(PATIENCE_SECONDS, SECONDS);
        return new Inbox(receiver.address(), () -> {
            Delivery delivery = receiver.receive(PATIENCE_SECONDS, SECONDS);
            return delivery == null ? null : read(delivery.message());
        });
    }

    private static Letter read(Message<Object> message) throws ClientException {
        // This client gives null for a data section with no bytes.
        Letter letter = new Letter(message.body() == null ? new byte[0] : message.body());
        message.forEachProperty((name, value) -> letter.properties.put(name, String.valueOf(value)));
        letter.whole = message;
        letter.persistent = message.durable();
        letter.contentType = message.contentType();
        letter.priority = (int) message.priority();
        letter.group = message.groupId();
        letter.expiresAt = message.absoluteExpiryTime() == 0 ? null : message.absoluteExpiryTime();
        letter.replyTo = message.replyTo();
        letter.correlation =
                message.correlationId() instanceof Binary binary ? binary.asByteArray() : message.correlationId();
        return letter;
    }
}

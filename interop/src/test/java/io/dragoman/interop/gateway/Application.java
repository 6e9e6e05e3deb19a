package io.dragoman.interop.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import java.util.ArrayList;
import java.util.List;
import org.apache.qpid.protonj2.client.Client;
import org.apache.qpid.protonj2.client.Connection;
import org.apache.qpid.protonj2.client.Delivery;
import org.apache.qpid.protonj2.client.Message;
import org.apache.qpid.protonj2.client.Receiver;
import org.apache.qpid.protonj2.client.ReceiverOptions;
import org.apache.qpid.protonj2.client.Sender;
import org.apache.qpid.protonj2.client.exceptions.ClientException;

/** An AMQP application behind the gateway, on the ProtonJ2 client. */
final class Application implements AutoCloseable {
    private static final String MARKER = "marker";
    private static final int PATIENCE_SECONDS = 30;

    private final Client client = Client.create();
    private final Connection connection;

    Application(Broker broker) throws ClientException {
        connection = client.connect(Broker.HOST, broker.port());
    }

    /** Sends a durable message, and waits until the broker has accepted it. */
    void send(String address, String text) throws ClientException {
        send(address, Message.create(text));
    }

    void send(String address, Message<?> message) throws ClientException {
        try (Sender sender = connection.openSender(address)) {
            sender.send(message.durable(true)).awaitAccepted(PATIENCE_SECONDS, SECONDS);
        }
    }

    /** A receiver that settles nothing by itself. */
    Receiver receiver(String address) throws ClientException {
        return connection.openReceiver(
                address, new ReceiverOptions().autoAccept(false).creditWindow(500));
    }

    /** Takes all that the queue holds, which it knows by sending a marker after it. */
    List<Message<Object>> drain(String queue) throws ClientException {
        send(queue, MARKER);
        List<Message<Object>> messages = new ArrayList<>();
        try (Receiver receiver = receiver(queue)) {
            Delivery delivery = next(receiver);
            for (; !text(delivery.message()).equals(MARKER); delivery = next(receiver)) {
                messages.add(delivery.message());
                delivery.accept();
            }
            delivery.accept();
        }
        return messages;
    }

    List<String> drainTexts(String queue) throws ClientException {
        List<String> texts = new ArrayList<>();
        for (Message<Object> message : drain(queue)) {
            texts.add(text(message));
        }
        return texts;
    }

    static Delivery next(Receiver receiver) throws ClientException {
        Delivery delivery = receiver.receive(PATIENCE_SECONDS, SECONDS);
        assertThat(delivery).as("the next delivery").isNotNull();
        return delivery;
    }

    static String text(Message<Object> message) throws ClientException {
        return message.body() instanceof byte[] bytes ? new String(bytes, UTF_8) : String.valueOf(message.body());
    }

    @Override
    public void close() {
        client.close();
    }
}

package io.dragoman.interop.openwire;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.RawSocket;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.activemq.command.ActiveMQDestination;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ActiveMQTextMessage;
import org.apache.activemq.command.BrokerInfo;
import org.apache.activemq.command.Command;
import org.apache.activemq.command.ConnectionError;
import org.apache.activemq.command.ConnectionId;
import org.apache.activemq.command.ConnectionInfo;
import org.apache.activemq.command.ConsumerId;
import org.apache.activemq.command.ConsumerInfo;
import org.apache.activemq.command.ExceptionResponse;
import org.apache.activemq.command.MessageId;
import org.apache.activemq.command.ProducerId;
import org.apache.activemq.command.ProducerInfo;
import org.apache.activemq.command.Response;
import org.apache.activemq.command.SessionId;
import org.apache.activemq.command.WireFormatInfo;
import org.apache.activemq.openwire.OpenWireFormat;
import org.apache.activemq.util.ByteSequence;

/** A connection that sends whatever commands a test makes, in the loose encoding and with no cache. */
final class Wire implements AutoCloseable {
    private final RawSocket socket;
    private final OpenWireFormat format = new OpenWireFormat(12);
    private final WireFormatInfo terms;
    private String connectionId = "ID:" + UUID.randomUUID();
    private int commandId;

    Wire(Broker broker) {
        this(broker, 12, Map.of());
    }

    /** Offers this version and these properties, and takes the broker's answer. */
    Wire(Broker broker, int version, Map<String, Object> wishes) {
        socket = broker.socket();
        WireFormatInfo offer = new WireFormatInfo();
        offer.setVersion(version);
        try {
            for (Map.Entry<String, Object> wish : wishes.entrySet()) {
                offer.setProperty(wish.getKey(), wish.getValue());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        send(offer);
        terms = (WireFormatInfo) read();
        format.setVersion(terms.getVersion());
        assertThat(read()).isInstanceOf(BrokerInfo.class);
    }

    WireFormatInfo terms() {
        return terms;
    }

    RawSocket socket() {
        return socket;
    }

    Wire logIn() {
        request(login());
        return this;
    }

    /** Logs in as a client that fails over, and that keeps this id from one connection to the next. */
    Wire logInFailingOver(String id) {
        connectionId = id;
        ConnectionInfo login = login();
        login.setFaultTolerant(true);
        request(login);
        return this;
    }

    ConnectionInfo login() {
        ConnectionInfo info = new ConnectionInfo(new ConnectionId(connectionId));
        info.setClientId(connectionId);
        return info;
    }

    ProducerInfo producer() {
        return new ProducerInfo(new ProducerId(connectionId + ":1:1"));
    }

    ConsumerInfo consumer(ActiveMQDestination source) {
        ConsumerInfo info = new ConsumerInfo(new ConsumerId(new SessionId(new ConnectionId(connectionId), 1), 1));
        info.setDestination(source);
        info.setPrefetchSize(100);
        return info;
    }

    ActiveMQMessage text(ActiveMQDestination target, long sequence, String text) {
        ActiveMQTextMessage message = new ActiveMQTextMessage();
        try {
            message.setText(text);
        } catch (JMSException e) {
            throw new AssertionError(e);
        }
        return addressed(message, target, sequence);
    }

    ActiveMQMessage addressed(ActiveMQMessage message, ActiveMQDestination target, long sequence) {
        message.setProducerId(producer().getProducerId());
        message.setMessageId(new MessageId(message.getProducerId(), sequence));
        message.setDestination(target);
        message.setPersistent(true);
        message.setPriority((byte) 4);
        return message;
    }

    /** Sends a command, and waits for the answer that it succeeded. */
    void request(Command command) {
        assertThat(ask(command)).isExactlyInstanceOf(Response.class);
    }

    /** Sends a command, and waits for the answer that it failed. */
    Throwable refusalOf(Command command) {
        return ((ExceptionResponse) ask(command)).getException();
    }

    void send(Command command) {
        socket.send(encode(command));
    }

    /** The command's frame, size and all. */
    byte[] encode(Command command) {
        try {
            return format.marshal(command).toArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Command read() {
        return decode(socket.read(ByteBuffer.wrap(socket.read(Integer.BYTES)).getInt()));
    }

    /** Waits until the broker closes the connection, and gives the causes that it reported before. */
    List<String> awaitClose() {
        List<String> causes = new ArrayList<>();
        for (ByteBuffer rest = ByteBuffer.wrap(socket.awaitClose()); rest.hasRemaining(); ) {
            byte[] frame = new byte[rest.getInt()];
            rest.get(frame);
            if (decode(frame) instanceof ConnectionError error) {
                causes.add(error.getException().getMessage());
            }
        }
        return causes;
    }

    @Override
    public void close() {
        socket.close();
    }

    static byte[] frame(byte[] body) {
        return ByteBuffer.allocate(Integer.BYTES + body.length)
                .putInt(body.length)
                .put(body)
                .array();
    }

    private Command ask(Command command) {
        command.setCommandId(++commandId);
        command.setResponseRequired(true);
        send(command);
        return read();
    }

    private Command decode(byte[] body) {
        try {
            return (Command) format.unmarshal(new ByteSequence(frame(body)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

package io.dragoman.microbench;

import static io.dragoman.microbench.Timed.BATCH;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.activemq.command.ActiveMQBytesMessage;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ConnectionId;
import org.apache.activemq.command.ConnectionInfo;
import org.apache.activemq.command.ConsumerId;
import org.apache.activemq.command.ConsumerInfo;
import org.apache.activemq.command.MessageId;
import org.apache.activemq.command.ProducerId;
import org.apache.activemq.command.ProducerInfo;
import org.apache.activemq.command.SessionId;
import org.apache.activemq.command.SessionInfo;
import org.apache.activemq.command.WireFormatInfo;
import org.apache.activemq.openwire.OpenWireFormat;
import org.apache.activemq.openwire.OpenWireFormatFactory;
import org.apache.activemq.util.ByteSequence;

/** An OpenWire client's commands, with the wire format that ActiveMQ's client offers by default. */
final class OpenWireLines {
    private static final ConnectionId CONNECTION = new ConnectionId("ID:c");
    private static final SessionId SESSION = new SessionId(CONNECTION, 1);
    private static final ProducerId PRODUCER = new ProducerId(SESSION, 1);
    private static final ActiveMQQueue QUEUE = new ActiveMQQueue("q");

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final DataOutputStream out = new DataOutputStream(bytes);
    private final OpenWireFormat format = (OpenWireFormat) new OpenWireFormatFactory().createWireFormat();

    private OpenWireLines() {}

    static Speaker.Lines compose() {
        try {
            OpenWireLines client = new OpenWireLines();
            return new Speaker.Lines(client.opening(), client.sends());
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    private byte[] opening() throws IOException {
        WireFormatInfo offer = format.getPreferedWireFormatInfo();
        format.marshal(offer, out);
        format.renegotiateWireFormat(offer);
        ConnectionInfo login = new ConnectionInfo(CONNECTION);
        login.setClientId("c");
        format.marshal(login, out);
        format.marshal(new SessionInfo(SESSION), out);
        ConsumerInfo consumer = new ConsumerInfo(new ConsumerId(SESSION, 1));
        consumer.setDestination(QUEUE);
        consumer.setPrefetchSize(BATCH);
        format.marshal(consumer, out);
        ProducerInfo producer = new ProducerInfo(PRODUCER);
        producer.setDestination(QUEUE);
        format.marshal(producer, out);
        return bytes.toByteArray();
    }

    private byte[] sends() throws IOException {
        bytes.reset();
        for (int number = 1; number <= BATCH; number++) {
            ActiveMQBytesMessage message = new ActiveMQBytesMessage();
            message.setProducerId(PRODUCER);
            message.setMessageId(new MessageId(PRODUCER, number));
            message.setDestination(QUEUE);
            message.setContent(new ByteSequence(Timed.BODY.getBytes(ISO_8859_1)));
            format.marshal(message, out);
        }
        return bytes.toByteArray();
    }
}

package io.dragoman.microbench;

import static io.dragoman.microbench.Timed.BATCH;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.UnsignedInteger;
import org.apache.qpid.proton.amqp.messaging.Data;
import org.apache.qpid.proton.amqp.messaging.Source;
import org.apache.qpid.proton.amqp.messaging.Target;
import org.apache.qpid.proton.amqp.transport.Attach;
import org.apache.qpid.proton.amqp.transport.Begin;
import org.apache.qpid.proton.amqp.transport.Flow;
import org.apache.qpid.proton.amqp.transport.Open;
import org.apache.qpid.proton.amqp.transport.Role;
import org.apache.qpid.proton.amqp.transport.Transfer;
import org.apache.qpid.proton.codec.AMQPDefinedTypes;
import org.apache.qpid.proton.codec.DecoderImpl;
import org.apache.qpid.proton.codec.EncoderImpl;

/** An AMQP client's frames, by Proton-J's encoder. */
final class AmqpLines {
    private static final UnsignedInteger RECEIVING = UnsignedInteger.ZERO;
    private static final UnsignedInteger SENDING = UnsignedInteger.ONE;
    private static final UnsignedInteger WINDOW = UnsignedInteger.valueOf(BATCH);

    private final ByteBuffer bytes = ByteBuffer.allocate(1 << 20);
    private final EncoderImpl encoder;

    private AmqpLines() {
        DecoderImpl decoder = new DecoderImpl();
        encoder = new EncoderImpl(decoder);
        AMQPDefinedTypes.registerAllTypes(decoder, encoder);
        encoder.setByteBuffer(bytes);
    }

    static Speaker.Lines compose() {
        return new Speaker.Lines(new AmqpLines().opening(), new AmqpLines().sends());
    }

    private byte[] opening() {
        bytes.put("AMQP\0\1\0\0".getBytes(ISO_8859_1));
        Open open = new Open();
        open.setContainerId("c");
        frame(open);
        Begin begin = new Begin();
        begin.setNextOutgoingId(UnsignedInteger.ZERO);
        begin.setIncomingWindow(WINDOW);
        begin.setOutgoingWindow(WINDOW);
        frame(begin);
        frame(attach(RECEIVING, Role.RECEIVER));
        frame(attach(SENDING, Role.SENDER));
        Flow credit = new Flow();
        credit.setNextIncomingId(UnsignedInteger.ZERO);
        credit.setIncomingWindow(WINDOW);
        credit.setNextOutgoingId(UnsignedInteger.ZERO);
        credit.setOutgoingWindow(WINDOW);
        credit.setHandle(RECEIVING);
        credit.setLinkCredit(WINDOW);
        frame(credit);
        return written();
    }

    private byte[] sends() {
        for (int id = 0; id < BATCH; id++) {
            Transfer transfer = new Transfer();
            transfer.setHandle(SENDING);
            transfer.setDeliveryId(UnsignedInteger.valueOf(id));
            transfer.setDeliveryTag(new Binary(new byte[] {(byte) (id >> 8), (byte) id}));
            transfer.setMessageFormat(UnsignedInteger.ZERO);
            frame(transfer, new Data(new Binary(Timed.BODY.getBytes(ISO_8859_1))));
        }
        return written();
    }

    private static Attach attach(UnsignedInteger handle, Role role) {
        Source source = new Source();
        source.setAddress("q");
        Target target = new Target();
        target.setAddress("q");
        Attach attach = new Attach();
        attach.setName(role.name());
        attach.setHandle(handle);
        attach.setRole(role);
        attach.setSource(source);
        attach.setTarget(target);
        attach.setInitialDeliveryCount(UnsignedInteger.ZERO);
        return attach;
    }

    private void frame(Object... values) {
        int start = bytes.position();
        bytes.putInt(0).putInt(2 << 24);
        Arrays.stream(values).forEach(encoder::writeObject);
        bytes.putInt(start, bytes.position() - start);
    }

    private byte[] written() {
        return Arrays.copyOf(bytes.array(), bytes.position());
    }
}

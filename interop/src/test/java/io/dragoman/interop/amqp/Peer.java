package io.dragoman.interop.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.RawSocket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Set;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.UnsignedInteger;
import org.apache.qpid.proton.amqp.messaging.AmqpValue;
import org.apache.qpid.proton.amqp.messaging.Source;
import org.apache.qpid.proton.amqp.messaging.Target;
import org.apache.qpid.proton.amqp.transport.Attach;
import org.apache.qpid.proton.amqp.transport.Begin;
import org.apache.qpid.proton.amqp.transport.ErrorCondition;
import org.apache.qpid.proton.amqp.transport.Flow;
import org.apache.qpid.proton.amqp.transport.Open;
import org.apache.qpid.proton.amqp.transport.Role;
import org.apache.qpid.proton.amqp.transport.Transfer;
import org.apache.qpid.proton.codec.AMQPDefinedTypes;
import org.apache.qpid.proton.codec.DecoderImpl;
import org.apache.qpid.proton.codec.EncoderImpl;

/** A client that sends exactly the frames that a test gives it, all on channel 0. */
final class Peer implements AutoCloseable {
    static final byte[] HEADER = hex("414d5150 00010000");
    static final int WIDE = Integer.MAX_VALUE;

    final RawSocket socket;
    private final DecoderImpl decoder = new DecoderImpl();
    private final EncoderImpl encoder = new EncoderImpl(decoder);
    private final ByteBuffer scratch = ByteBuffer.allocate(128 * 1024);
    private final Set<UnsignedInteger> sendingHandles = new HashSet<>();
    private ByteBuffer frame;

    /** Connects and exchanges protocol headers. */
    Peer(Broker broker) {
        AMQPDefinedTypes.registerAllTypes(decoder, encoder);
        socket = broker.socket().send(HEADER);
        assertThat(socket.read(HEADER.length)).isEqualTo(HEADER);
    }

    static Peer begun(Broker broker) {
        return begun(broker, open(), WIDE);
    }

    static Peer begun(Broker broker, Open open, int window) {
        Begin begin = new Begin();
        begin.setNextOutgoingId(uint(0));
        begin.setIncomingWindow(uint(window));
        begin.setOutgoingWindow(uint(WIDE));
        Peer peer = new Peer(broker);
        peer.send(open).send(begin).expect(Open.class);
        peer.expect(Begin.class);
        return peer;
    }

    /** With a sending link on handle 0. */
    static Peer sender(Broker broker, String address) {
        Peer peer = begun(broker);
        peer.send(attach(Role.SENDER, 0, address)).expect(Attach.class);
        peer.expect(Flow.class);
        return peer;
    }

    /** With a receiving link on handle 0. */
    static Peer receiver(Broker broker, String address, int credit) {
        Peer peer = begun(broker);
        peer.send(attach(Role.RECEIVER, 0, address)).send(credit(0, credit)).expect(Attach.class);
        return peer;
    }

    Peer send(Object... body) {
        socket.send(frame(body));
        return this;
    }

    /** A frame of these values. A byte array is taken as already encoded. */
    byte[] frame(Object... body) {
        ByteBuffer out = scratch.clear().putLong(0x02000000);
        encoder.setByteBuffer(out);
        for (Object value : body) {
            if (value instanceof byte[] encoded) {
                out.put(encoded);
            } else {
                encoder.writeObject(value);
            }
        }
        return Arrays.copyOf(out.putInt(0, out.position()).array(), out.position());
    }

    /** The next frame's performative; null for a heartbeat. */
    Object next() {
        int size = ByteBuffer.wrap(socket.read(8)).getInt();
        frame = ByteBuffer.wrap(socket.read(size - 8));
        decoder.setByteBuffer(frame);
        Object performative = frame.hasRemaining() ? decoder.readObject() : null;
        if (performative instanceof Attach answer && answer.getRole() == Role.RECEIVER) {
            sendingHandles.add(answer.getHandle());
        }
        return performative;
    }

    /** Passes over the credit that the broker gives a sending link, unless a flow is what it expects. */
    <T> T expect(Class<T> type) {
        Object performative = next();
        while (type != Flow.class && performative instanceof Flow flow && sendingHandles.contains(flow.getHandle())) {
            performative = next();
        }
        assertThat(performative).isInstanceOf(type);
        return type.cast(performative);
    }

    <T> T skipTo(Class<T> type) {
        Object performative = next();
        while (!type.isInstance(performative)) {
            performative = next();
        }
        return type.cast(performative);
    }

    int frameBytes() {
        return 8 + frame.capacity();
    }

    /** Reads on in the latest frame's payload, up to a section of this type. */
    <T> T nextSection(Class<T> type) {
        Object section = decoder.readObject();
        return type.isInstance(section) ? type.cast(section) : nextSection(type);
    }

    /** The value that the next transfer carries. */
    Object nextValue() {
        expect(Transfer.class);
        return nextSection(AmqpValue.class).getValue();
    }

    byte[] restOfPayload() {
        return Arrays.copyOfRange(frame.array(), frame.position(), frame.limit());
    }

    @Override
    public void close() {
        socket.close();
    }

    static Open open() {
        Open open = new Open();
        open.setContainerId("peer");
        return open;
    }

    static Attach attach(Role role, int handle, String address) {
        Source source = new Source();
        Target target = new Target();
        (role == Role.SENDER ? target : source).setAddress(address);
        Attach attach = new Attach();
        attach.setName("link-" + handle);
        attach.setHandle(uint(handle));
        attach.setRole(role);
        attach.setSource(source);
        attach.setTarget(target);
        attach.setInitialDeliveryCount(uint(0));
        return attach;
    }

    static Flow window(int nextIncomingId, int window) {
        Flow flow = new Flow();
        flow.setNextIncomingId(uint(nextIncomingId));
        flow.setIncomingWindow(uint(window));
        flow.setNextOutgoingId(uint(0));
        flow.setOutgoingWindow(uint(WIDE));
        return flow;
    }

    static Flow credit(int deliveryCount, int credit) {
        Flow flow = window(0, WIDE);
        flow.setHandle(uint(0));
        flow.setDeliveryCount(uint(deliveryCount));
        flow.setLinkCredit(uint(credit));
        return flow;
    }

    static Transfer transfer(int id) {
        Transfer transfer = new Transfer();
        transfer.setHandle(uint(0));
        transfer.setDeliveryId(uint(id));
        transfer.setDeliveryTag(new Binary(ByteBuffer.allocate(4).putInt(id).array()));
        transfer.setMessageFormat(uint(0));
        return transfer;
    }

    static UnsignedInteger uint(long value) {
        return UnsignedInteger.valueOf(value);
    }

    static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }

    static void assertError(ErrorCondition error, String condition, String description) {
        assertThat(error).isNotNull();
        assertThat(error.getCondition().toString()).isEqualTo(condition);
        assertThat(error.getDescription()).contains(description);
    }
}

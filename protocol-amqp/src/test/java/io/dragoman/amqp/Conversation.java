package io.dragoman.amqp;

import static io.dragoman.amqp.Encoded.uint;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.messaging.Source;
import org.apache.qpid.proton.amqp.messaging.Target;
import org.apache.qpid.proton.amqp.security.SaslInit;
import org.apache.qpid.proton.amqp.security.SaslResponse;
import org.apache.qpid.proton.amqp.transport.Attach;
import org.apache.qpid.proton.amqp.transport.Begin;
import org.apache.qpid.proton.amqp.transport.DeliveryState;
import org.apache.qpid.proton.amqp.transport.Detach;
import org.apache.qpid.proton.amqp.transport.Disposition;
import org.apache.qpid.proton.amqp.transport.Flow;
import org.apache.qpid.proton.amqp.transport.Open;
import org.apache.qpid.proton.amqp.transport.Role;
import org.apache.qpid.proton.amqp.transport.Transfer;

/** A client's side of a connection to a {@link Dialogue}, with one session and one link. */
final class Conversation {
    static final byte[] AMQP_HEADER = Encoded.hex("414d5150 00010000");
    static final byte[] SASL_HEADER = Encoded.hex("414d5150 03010000");

    final Dialogue host = new Dialogue();

    /** The payloads of all transfers that were read. */
    final ByteArrayOutputStream payloads = new ByteArrayOutputStream();

    /** Opens a connection and a session, and discards the answers. */
    static Conversation begun(int maxFrameBytes, int window) {
        Conversation conversation = new Conversation();
        Open open = open();
        open.setMaxFrameSize(uint(maxFrameBytes));
        conversation.host.input(Encoded.of(AMQP_HEADER, frame(open), frame(begin(window))));
        conversation.host.answerAll();
        conversation.host.flush();
        return conversation;
    }

    static Conversation attached(Role role, int maxFrameBytes, int window) {
        Conversation conversation = begun(maxFrameBytes, window).send(attach(role));
        conversation.host.answerAll();
        conversation.host.flush();
        return conversation;
    }

    Conversation send(Object... body) {
        host.input(frame(body));
        return this;
    }

    /** The performatives written since the last call, and a string for each protocol header or heartbeat. */
    List<Object> read() {
        List<Object> frames = new ArrayList<>();
        ByteBuffer in = ByteBuffer.wrap(host.flush());
        while (in.hasRemaining()) {
            int start = in.position();
            if (in.get(start) == 'A') {
                frames.add(in.getLong() == Login.SASL_HEADER ? "SASL" : "AMQP");
                continue;
            }
            int size = in.getInt(start);
            ByteBuffer body = in.slice(start + 8, size - 8);
            frames.add(size == 8 ? "heartbeat" : Encoded.next(body));
            payloads.write(in.array(), start + 8 + body.position(), body.remaining());
            in.position(start + size);
        }
        return frames;
    }

    <T> T readOnly(Class<T> type) {
        List<Object> frames = read();
        assertThat(frames).singleElement().isInstanceOf(type);
        return type.cast(frames.get(0));
    }

    List<String> readNames() {
        return read().stream()
                .map(frame ->
                        frame instanceof String name ? name : frame.getClass().getSimpleName())
                .toList();
    }

    static byte[] frame(Object... values) {
        byte[] body = Encoded.of(values);
        boolean sasl = values[0] instanceof SaslInit || values[0] instanceof SaslResponse;
        ByteBuffer frame = ByteBuffer.allocate(8 + body.length);
        return frame.putInt(frame.capacity())
                .putInt(sasl ? 0x02010000 : 0x02000000)
                .put(body)
                .array();
    }

    static SaslInit saslInit(String mechanism, String response) {
        SaslInit init = new SaslInit();
        init.setMechanism(Symbol.valueOf(mechanism));
        init.setInitialResponse(response == null ? null : new Binary(response.getBytes(UTF_8)));
        return init;
    }

    static Open open() {
        Open open = new Open();
        open.setContainerId("client");
        return open;
    }

    static Begin begin(int window) {
        Begin begin = new Begin();
        begin.setNextOutgoingId(uint(0));
        begin.setIncomingWindow(uint(window));
        begin.setOutgoingWindow(uint(Integer.MAX_VALUE));
        return begin;
    }

    static Attach attach(Role role) {
        Source source = new Source();
        Target target = new Target();
        (role == Role.SENDER ? target : source).setAddress("q");
        Attach attach = new Attach();
        attach.setName("link");
        attach.setHandle(uint(0));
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
        flow.setOutgoingWindow(uint(Integer.MAX_VALUE));
        return flow;
    }

    static Flow credit(Flow window, int deliveryCount, int credit) {
        window.setHandle(uint(0));
        window.setDeliveryCount(uint(deliveryCount));
        window.setLinkCredit(uint(credit));
        return window;
    }

    static Transfer transfer(int id) {
        Transfer transfer = new Transfer();
        transfer.setHandle(uint(0));
        transfer.setDeliveryId(uint(id));
        transfer.setDeliveryTag(new Binary(new byte[] {(byte) id}));
        transfer.setMessageFormat(uint(0));
        return transfer;
    }

    static Disposition disposition(long first, long last, DeliveryState state) {
        Disposition disposition = new Disposition();
        disposition.setRole(Role.RECEIVER);
        disposition.setFirst(uint(first));
        disposition.setLast(uint(last));
        disposition.setSettled(true);
        disposition.setState(state);
        return disposition;
    }

    static Detach detach() {
        Detach detach = new Detach();
        detach.setHandle(uint(0));
        detach.setClosed(true);
        return detach;
    }
}

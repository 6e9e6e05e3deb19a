package io.dragoman.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.dragoman.amqp.AmqpProtocol;
import io.dragoman.api.protocol.Protocol;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.Decimal64;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.UnknownDescribedType;
import org.apache.qpid.proton.amqp.UnsignedByte;
import org.apache.qpid.proton.amqp.UnsignedInteger;
import org.apache.qpid.proton.amqp.UnsignedLong;
import org.apache.qpid.proton.codec.DecoderImpl;
import org.apache.qpid.proton.codec.EncoderImpl;

/** Frames are written as the specification's lists of fields, behind the number of their descriptor. */
final class AmqpScript implements Script {
    private static final int OPEN = 0x10;
    private static final int BEGIN = 0x11;
    private static final int ATTACH = 0x12;
    private static final int FLOW = 0x13;
    private static final int TRANSFER = 0x14;
    private static final int DISPOSITION = 0x15;
    private static final int DETACH = 0x16;
    private static final int END = 0x17;
    private static final int CLOSE = 0x18;
    private static final int ACCEPTED = 0x24;
    private static final int MODIFIED = 0x27;
    private static final int SOURCE = 0x28;
    private static final int TARGET = 0x29;
    private static final int COORDINATOR = 0x30;
    private static final int DECLARE = 0x31;
    private static final int DISCHARGE = 0x32;
    private static final int TRANSACTIONAL_STATE = 0x34;
    private static final int SASL_INIT = 0x41;
    private static final int HEADER = 0x70;
    private static final int ANNOTATIONS = 0x72;
    private static final int PROPERTIES = 0x73;
    private static final int APPLICATION_PROPERTIES = 0x74;
    private static final int DATA = 0x75;
    private static final int SEQUENCE = 0x76;
    private static final int VALUE = 0x77;

    private static final byte[] GREETING = "AMQP\0\1\0\0".getBytes(ISO_8859_1);
    private static final Binary TAG = new Binary(new byte[] {1});

    @Override
    public Protocol protocol() {
        return new AmqpProtocol();
    }

    @Override
    public byte[] receiver() {
        return opened(receive(list(SOURCE, "q")), credit(false));
    }

    @Override
    public List<byte[]> conversations() {
        byte[] login = Wire.join(List.of(
                "AMQP\3\1\0\0".getBytes(ISO_8859_1),
                frame(1, list(SASL_INIT, Symbol.valueOf("PLAIN"), new Binary("\0u\0p".getBytes(ISO_8859_1)))),
                receiver()));
        List<Object> values = Arrays.asList(
                null,
                1.5,
                'c',
                new Date(1),
                new UUID(1, 2),
                new Decimal64(1L),
                TAG,
                new Integer[] {1, 2},
                Map.of("k", 1L));
        return List.of(
                login,
                sending(described(VALUE, "text")),
                sending(described(VALUE, Map.of("k", values))),
                sending(described(SEQUENCE, values), described(SEQUENCE, List.of(1))),
                sending(described(DATA, TAG), described(DATA, TAG)),
                subscribing(),
                transacting());
    }

    @Override
    public List<String> words() {
        Stream<String> descriptors = IntStream.rangeClosed(OPEN, VALUE + 1).mapToObj(code -> "\0S" + (char) code);
        String names =
                "ANONYMOUS EXTERNAL x-opt-jms-dest x-opt-jms-reply-to x-opt-delivery-time no-local topic:// /queue/"
                        + " temporary-queue shared global copy sole-connection-for-container amqp:accepted:list $temp.";
        return Stream.concat(descriptors, Stream.of(names.split(" "))).toList();
    }

    private static byte[] sending(Object... body) {
        List<Object> rest = new ArrayList<>(List.of(
                list(TRANSFER, uint(1)),
                described(ANNOTATIONS, Map.of(Symbol.valueOf("x-opt-delivery-delay"), 1L)),
                list(
                        PROPERTIES,
                        "id",
                        null,
                        "topic://t",
                        "subject",
                        "r",
                        UnsignedLong.valueOf(1),
                        Symbol.valueOf("a/b")),
                described(APPLICATION_PROPERTIES, Map.of("k", 1))));
        Collections.addAll(rest, body);
        return opened(
                receive(list(SOURCE, "q")),
                credit(false),
                send(1, list(TARGET)),
                frame(
                        0,
                        list(TRANSFER, uint(1), uint(0), TAG, uint(0), false, true),
                        list(HEADER, true, UnsignedByte.valueOf((byte) 7), uint(9))),
                frame(0, rest.toArray()),
                frame(0, list(DISPOSITION, true, uint(0), uint(1), true, list(ACCEPTED))),
                frame(0, list(DETACH, uint(1), true)),
                frame(0, list(END)),
                frame(0, list(CLOSE)));
    }

    private static byte[] subscribing() {
        Symbol filter = Symbol.valueOf("apache.org:selector-filter:string");
        Object filters = Map.of(Symbol.valueOf("jms-selector"), new UnknownDescribedType(filter, "a = 1"));
        Symbol[] kind = {Symbol.valueOf("topic")};
        Symbol never = Symbol.valueOf("never");
        return opened(
                receive(list(SOURCE, "a.*", uint(2), never, null, false, null, null, filters, null, null, kind)),
                credit(true),
                send(1, list(TARGET, null, null, null, null, true)),
                frame(0, list(DISPOSITION, true, uint(0), null, true, list(MODIFIED, true, true))),
                frame(0, list(DETACH, uint(0), true)));
    }

    private static byte[] transacting() {
        Binary id = new Binary(new byte[] {0, 0, 0, 0, 0, 0, 0, 1});
        return opened(
                receive(list(SOURCE, "q")),
                credit(false),
                send(1, list(COORDINATOR)),
                send(2, list(TARGET, "q")),
                frame(0, list(TRANSFER, uint(1), uint(0), TAG), described(VALUE, list(DECLARE))),
                frame(
                        0,
                        list(TRANSFER, uint(2), uint(1), TAG, null, false, false, null, list(TRANSACTIONAL_STATE, id)),
                        described(DATA, TAG)),
                frame(0, list(DISPOSITION, true, uint(0), null, true, list(TRANSACTIONAL_STATE, id, list(ACCEPTED)))),
                frame(0, list(TRANSFER, uint(1), uint(2), TAG), described(VALUE, list(DISCHARGE, id, false))));
    }

    private static byte[] opened(byte[]... frames) {
        List<byte[]> all = new ArrayList<>(List.of(
                GREETING,
                frame(0, list(OPEN, "c", null, uint(600), null, uint(1000))),
                frame(0, list(BEGIN, null, uint(0), uint(100), uint(100)))));
        Collections.addAll(all, frames);
        return Wire.join(all);
    }

    private static byte[] receive(Object source) {
        return frame(0, list(ATTACH, "in", uint(0), true, null, null, source, list(TARGET)));
    }

    private static byte[] credit(boolean drain) {
        return frame(0, list(FLOW, uint(0), uint(100), uint(0), uint(100), uint(0), uint(0), uint(9), null, drain));
    }

    /** With heartbeats behind it, in which time its credit comes. */
    private static byte[] send(int handle, Object target) {
        Object attach = list(ATTACH, "out", uint(handle), false, null, null, list(SOURCE), target, null, null, uint(0));
        return Wire.join(List.of(frame(0, attach), frame(0), frame(0)));
    }

    private static Object list(int descriptor, Object... fields) {
        return described(descriptor, Arrays.asList(fields));
    }

    private static Object described(int descriptor, Object value) {
        return new UnknownDescribedType(UnsignedLong.valueOf(descriptor), value);
    }

    private static UnsignedInteger uint(int value) {
        return UnsignedInteger.valueOf(value);
    }

    private static byte[] frame(int type, Object... values) {
        ByteBuffer frame = ByteBuffer.allocate(1000)
                .putInt(0)
                .put((byte) 2)
                .put((byte) type)
                .putShort((short) 0);
        EncoderImpl encoder = new EncoderImpl(new DecoderImpl());
        encoder.setByteBuffer(frame);
        Stream.of(values).forEach(encoder::writeObject);
        return Arrays.copyOf(frame.putInt(0, frame.position()).array(), frame.position());
    }
}

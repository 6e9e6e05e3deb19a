package io.dragoman.interop.amqp;

import static io.dragoman.interop.amqp.Peer.assertError;
import static io.dragoman.interop.amqp.Peer.attach;
import static io.dragoman.interop.amqp.Peer.hex;
import static io.dragoman.interop.amqp.Peer.transfer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.RawSocket;
import java.nio.ByteBuffer;
import java.util.Map;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.UnknownDescribedType;
import org.apache.qpid.proton.amqp.UnsignedLong;
import org.apache.qpid.proton.amqp.messaging.Accepted;
import org.apache.qpid.proton.amqp.messaging.AmqpValue;
import org.apache.qpid.proton.amqp.messaging.Rejected;
import org.apache.qpid.proton.amqp.messaging.Source;
import org.apache.qpid.proton.amqp.transport.Attach;
import org.apache.qpid.proton.amqp.transport.Close;
import org.apache.qpid.proton.amqp.transport.Detach;
import org.apache.qpid.proton.amqp.transport.Disposition;
import org.apache.qpid.proton.amqp.transport.End;
import org.apache.qpid.proton.amqp.transport.Open;
import org.apache.qpid.proton.amqp.transport.Role;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The heap is far smaller than the sizes that these frames claim. */
class BadInputTest {
    @RegisterExtension
    static final Broker BROKER = new Broker().heap("96m").config("[limits]\nmax_message_size = \"64KB\"");

    @ParameterizedTest
    @CsvSource({
        "414d5150 00000901, 414d5150 00010000",
        "414d5150 00010001, 414d5150 00010000",
        "414d5150 02010000, 414d5150 03010000"
    })
    void anUnsupportedHeaderIsAnsweredWithASupportedOne(String sent, String answer) {
        try (RawSocket socket = BROKER.socket().sendHex(sent)) {
            assertThat(socket.awaitClose()).isEqualTo(hex(answer));
            assertLoggedOnce(socket, "is not that of AMQP 1.0");
        }
    }

    @Test
    void garbageAfterTheHeaderGetsAnOpenAndAClose() {
        try (Peer peer = new Peer(BROKER)) {
            peer.socket.sendText("GET / HTTP/1.1\r\n");

            peer.expect(Open.class);
            assertError(peer.expect(Close.class).getError(), "amqp:connection:framing-error", "over the limit");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "7fffffff 02000000, amqp:connection:framing-error, over the limit",
        "00000004 02000000, amqp:connection:framing-error, cannot have its body",
        "00000008 01000000, amqp:connection:framing-error, cannot have its body",
        "00000008 02010000, amqp:connection:framing-error, out of place",
        "00000009 02000000 40, amqp:decode-error, expected a described type",
        "0000000c 02000000 00537f45, amqp:decode-error, performative",
        "00000014 02000000 005312 d0 7fffffff 7fffffff, amqp:decode-error, needs 2147483651 bytes",
        "00000014 02000000 005312 d0 00000004 7fffffff, amqp:decode-error, claims 2147483647 values",
        "00000018 02000000 005312 c00b01 f0 00000005 7fffffff 40, amqp:decode-error, more values than there are bytes",
        "00000011 02000000 005312 c00403414141, amqp:decode-error, malformed Attach",
        "0000000c 02000000 00531445, amqp:invalid-field, handle is missing",
        "0000000c 02000000 00531045, amqp:illegal-state, only once",
        "0000000c 02000007 00531745, amqp:illegal-state, channel 7"
    })
    void aMalformedFrameClosesItsConnectionAndNoOther(String frame, String condition, String description) {
        try (Peer bystander = Peer.sender(BROKER, "topic://t");
                Peer peer = Peer.begun(BROKER)) {
            peer.socket.sendHex(frame);

            assertError(peer.expect(Close.class).getError(), condition, description);
            assertThat(peer.socket.awaitClose()).isEmpty();
            assertLoggedOnce(peer.socket, description);
            assertAccepts(bystander, 0);
        }
    }

    @Test
    void deepNestingInAPerformativeClosesTheConnection() {
        try (Peer peer = Peer.begun(BROKER)) {
            peer.send(new byte[100_000]);

            assertError(peer.expect(Close.class).getError(), "amqp:decode-error", "nest more than 64");
        }
    }

    @Test
    void aStreamThatEndsInMidFrameIsLoggedOnce() {
        try (Peer peer = Peer.begun(BROKER)) {
            peer.socket.sendHex("00000100 02000000 0053").shutdownOutput();
            peer.socket.awaitClose();

            assertLoggedOnce(peer.socket, "ended 10 bytes into a frame");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "005375 b0 7fffffff, 1, needs 2147483651 bytes",
        "005377 d1 00000004 7ffffffe, 1, claims 2147483646 values",
        "005377 f0 00000005 7fffffff 43, 1, more values than there are bytes",
        "005377, 10000, nest more than 64",
        "005377 40, 2, repeated or out of order"
    })
    void aMalformedMessageIsRejectedAndItsLinkGoesOn(String unit, int times, String description) {
        try (Peer peer = Peer.sender(BROKER, "topic://t")) {
            Disposition answer = peer.send(transfer(0), hex(unit.repeat(times))).expect(Disposition.class);

            assertError(((Rejected) answer.getState()).getError(), "amqp:decode-error", description);
            assertAccepts(peer, 1);
        }
    }

    @Test
    void aRelayedMessageWithoutAnAddressIsRejected() {
        try (Peer peer = Peer.sender(BROKER, null)) {
            Disposition answer = peer.send(transfer(0), new AmqpValue("lost")).expect(Disposition.class);

            assertError(((Rejected) answer.getState()).getError(), "amqp:invalid-field", "needs a \"to\"");
        }
    }

    @Test
    void aMessageOverTheLimitEndsItsLink() {
        try (Peer peer = Peer.sender(BROKER, "topic://t")) {
            peer.send(transfer(0), new AmqpValue("x".repeat(65_536)));

            assertError(peer.expect(Detach.class).getError(), "amqp:link:message-size-exceeded", "65536 bytes");
        }
    }

    /** One read holds more of these than the credit, and none can be answered before the read has been handled. */
    @Test
    void transfersWithoutCreditEndTheirLink() {
        try (Peer peer = Peer.sender(BROKER, "flooded")) {
            byte[] frame = peer.frame(transfer(0x1000), hex("005370 c0020141"));
            ByteBuffer flood = ByteBuffer.allocate(20_000 * frame.length);
            for (int id = 0; flood.hasRemaining(); id++) {
                // The id follows the frame's header, the list's start, the handle and its own type code.
                flood.put(ByteBuffer.wrap(frame).putInt(16, id));
            }
            peer.socket.send(flood.array());

            assertError(peer.skipTo(Detach.class).getError(), "amqp:link:transfer-limit-exceeded", "without credit");
        }
    }

    @Test
    void anUnknownHandleEndsItsSessionOnly() {
        try (Peer peer = Peer.begun(BROKER)) {
            peer.send(transfer(0), new AmqpValue("x"));

            assertError(peer.expect(End.class).getError(), "amqp:session:unattached-handle", "handle 0");
            assertThat(peer.send(new End())
                            .send(new Close())
                            .expect(Close.class)
                            .getError())
                    .isNull();
        }
    }

    @Test
    void aHandleInUseEndsItsSession() {
        try (Peer peer = Peer.sender(BROKER, "topic://t")) {
            peer.send(attach(Role.SENDER, 0, "topic://t"));

            assertError(peer.expect(End.class).getError(), "amqp:session:handle-in-use", "handle 0");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "q, n >, amqp:invalid-field, selector",
        "queue://, , amqp:invalid-field, needs a name",
        "topic://a.>.b, , amqp:invalid-field, last segment",
        "queue://$temp.none, , amqp:not-found, $temp.none"
    })
    void aBadSourceIsRefusedAndItsSessionGoesOn(String address, String selector, String condition, String description) {
        Attach attach = attach(Role.RECEIVER, 1, address);
        if (selector != null) {
            ((Source) attach.getSource())
                    .setFilter(Map.of(
                            Symbol.valueOf("jms-selector"),
                            new UnknownDescribedType(UnsignedLong.valueOf(0x468C00000004L), selector)));
        }
        try (Peer peer = Peer.sender(BROKER, "topic://t")) {
            assertThat(peer.send(attach).expect(Attach.class).getSource()).isNull();
            assertError(peer.expect(Detach.class).getError(), condition, description);
            assertAccepts(peer, 0);
        }
    }

    private static void assertAccepts(Peer sender, int id) {
        sender.send(transfer(id), new AmqpValue("fine"));
        assertThat(sender.expect(Disposition.class).getState()).isInstanceOf(Accepted.class);
    }

    private static void assertLoggedOnce(RawSocket socket, String cause) {
        String peer = ".*:" + socket.localPort() + "\\b.*";
        await().untilAsserted(() -> assertThat(BROKER.log().lines())
                .filteredOn(line -> line.matches(peer) && line.contains(cause))
                .hasSize(1));
    }
}

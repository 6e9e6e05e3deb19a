package io.dragoman.interop.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.RawSocket;
import java.nio.ByteBuffer;

/** An MQTT 3.1.1 device with one message in flight. At QoS 2 it takes that up again with the next broker. */
final class Publisher {
    private static final int NONE = -1;
    private static final int PUBLISH = 0x30;
    private static final int DUPLICATE = 0x08;
    private static final int PUBACK = 0x4002_0000;
    private static final int PUBREC = 0x5002_0000;
    private static final int PUBREL = 0x6202_0000;
    private static final int PUBCOMP = 0x7002_0000;

    private final Ledger ledger;
    private final int qos;
    private int inFlight = NONE;
    private boolean accepted;

    Publisher(Ledger ledger, int qos) {
        this.ledger = ledger;
        this.qos = qos;
    }

    /** Ends only by throwing. */
    void run(int port) {
        try (RawSocket socket = new RawSocket(port)) {
            socket.sendHex("10 0d 0004 4d515454 04 00 0000 0001 3" + qos);
            assertThat(socket.read(4)[3]).as("CONNACK").isZero();
            if (qos == 2 && inFlight != NONE) {
                finish(socket, DUPLICATE);
            }
            while (true) {
                inFlight = ledger.attempt();
                accepted = false;
                finish(socket, 0);
            }
        }
    }

    private void finish(RawSocket socket, int flags) {
        int packetId = inFlight % 0xffff + 1;
        if (!accepted) {
            socket.send(publish(flags, packetId));
            expect(socket, (qos == 1 ? PUBACK : PUBREC) | packetId);
            accepted = true;
            ledger.confirm(inFlight);
        }
        if (qos == 2) {
            socket.send(ByteBuffer.allocate(4).putInt(PUBREL | packetId).array());
            expect(socket, PUBCOMP | packetId);
        }
    }

    private byte[] publish(int flags, int packetId) {
        byte[] topic = ("$queue/" + ledger.queue()).getBytes(UTF_8);
        byte[] body = ledger.body(inFlight).getBytes(UTF_8);
        int length = 4 + topic.length + body.length;
        ByteBuffer packet = ByteBuffer.allocate(length + (length < 128 ? 2 : 3));
        packet.put((byte) (PUBLISH | flags | qos << 1));
        if (length >= 128) {
            packet.put((byte) (length | 0x80));
        }
        packet.put((byte) (length < 128 ? length : length >> 7));
        packet.putShort((short) topic.length).put(topic);
        return packet.putShort((short) packetId).put(body).array();
    }

    private static void expect(RawSocket socket, int packet) {
        assertThat(ByteBuffer.wrap(socket.read(4)).getInt()).isEqualTo(packet);
    }
}

package io.dragoman.interop.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.RawSocket;
import java.io.ByteArrayOutputStream;

/** The few MQTT 3.1.1 packets that these tests need as bytes, to control just when each is sent and read. */
final class Mqtt {
    static final byte[] CONNECT = packet(0x10, text("MQTT"), new byte[] {4, 2, 0, 0}, text(""));
    static final byte[] CONNACK = {0x20, 2, 0, 0};
    static final byte[] PING = packet(0xC0);
    static final byte[] PONG = packet(0xD0);
    static final byte[] DISCONNECT = packet(0xE0);

    private Mqtt() {}

    static RawSocket connect(Broker broker) {
        RawSocket client = broker.socket().send(CONNECT);
        assertThat(client.read(4)).isEqualTo(CONNACK);
        return client;
    }

    static void assertServed(RawSocket client) {
        assertThat(client.send(PING).read(2)).isEqualTo(PONG);
    }

    /** A PUBLISH at QoS 1. */
    static byte[] publish(int packetId, String topic, byte[] body) {
        return packet(0x32, text(topic), twoBytes(packetId), body);
    }

    static byte[] puback(int packetId) {
        return packet(0x40, twoBytes(packetId));
    }

    /** Publishes at QoS 1 and waits for the acknowledgement. */
    static void store(RawSocket client, String topic, String body) {
        assertThat(client.send(publish(1, topic, body.getBytes(UTF_8))).read(4)).isEqualTo(puback(1));
    }

    static byte[] join(byte[]... parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (byte[] part : parts) {
            all.writeBytes(part);
        }
        return all.toByteArray();
    }

    private static byte[] packet(int firstByte, byte[]... fields) {
        byte[] body = join(fields);
        ByteArrayOutputStream packet = new ByteArrayOutputStream();
        packet.write(firstByte);
        int length = body.length;
        for (; length > 0x7F; length >>= 7) {
            packet.write(length & 0x7F | 0x80);
        }
        packet.write(length);
        packet.writeBytes(body);
        return packet.toByteArray();
    }

    private static byte[] text(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return join(twoBytes(bytes.length), bytes);
    }

    private static byte[] twoBytes(int number) {
        return new byte[] {(byte) (number >> 8), (byte) number};
    }
}

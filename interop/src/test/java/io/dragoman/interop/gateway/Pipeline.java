package io.dragoman.interop.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.RawSocket;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Just enough MQTT 3.1.1 at QoS 1 to move numbered messages in bulk, far faster than the client libraries do. */
final class Pipeline implements AutoCloseable {
    static final int BODY_BYTES = 256;

    private static final int BATCH = 500;
    private static final byte PUBLISH = 0x32;
    private static final int DUPLICATE_FLAG = 0x08;
    private static final int PUBACK = 0x4002_0000;
    private static final byte[] TOPIC = "sensors/7/temp".getBytes(UTF_8);
    private static final byte[] QUEUE = "$queue/telemetry".getBytes(UTF_8);

    private final RawSocket socket;
    private int confirmed;

    Pipeline(Broker broker) {
        socket = broker.socket().sendHex("10 0c 0004 4d515454 04 02 0000 0000");
        assertThat(socket.read(4)).as("CONNACK").containsExactly(0x20, 2, 0, 0);
    }

    /** Publishes the messages numbered from 0, with two batches in flight, and waits for every PUBACK. */
    void publish(int count) {
        for (int first = 0; first < count; first += BATCH) {
            int end = Math.min(count, first + BATCH);
            int length = 2 + TOPIC.length + 2 + BODY_BYTES;
            ByteBuffer batch = ByteBuffer.allocate((end - first) * (3 + length));
            for (int number = first; number < end; number++) {
                batch.put(PUBLISH).put((byte) (length | 0x80)).put((byte) (length >> 7));
                batch.putShort((short) TOPIC.length).put(TOPIC);
                batch.putShort((short) packetId(number)).put(body(number));
            }
            socket.send(batch.array());
            awaitConfirmed(first);
        }
        awaitConfirmed(count);
    }

    /** How many got their PUBACK. */
    int confirmed() {
        return confirmed;
    }

    /** Takes the messages numbered from 0 off the queue, and fails on any that is out of place or altered. */
    void expect(int count) {
        socket.send(ByteBuffer.allocate(7 + QUEUE.length)
                .put(new byte[] {(byte) 0x82, (byte) (5 + QUEUE.length), 0, 1, 0, (byte) QUEUE.length})
                .put(QUEUE)
                .put((byte) 1)
                .array());
        assertThat(socket.read(5)).as("SUBACK").containsExactly(0x90, 3, 0, 1, 1);
        ByteBuffer acknowledgements = ByteBuffer.allocate(4 * BATCH);
        for (int number = 0; number < count; number++) {
            acknowledgements.putInt(PUBACK | readPublish(number));
            if (!acknowledgements.hasRemaining() || !socket.hasInput() || number == count - 1) {
                socket.send(Arrays.copyOf(acknowledgements.array(), acknowledgements.position()));
                acknowledgements.clear();
            }
        }
    }

    private int readPublish(int number) {
        assertThat(socket.readByte() & ~DUPLICATE_FLAG).isEqualTo(PUBLISH);
        ByteBuffer packet = ByteBuffer.wrap(socket.read((socket.readByte() & 0x7f) | socket.readByte() << 7));
        int packetId = packet.position(2 + packet.getShort(0)).getShort() & 0xffff;
        if (!packet.equals(ByteBuffer.wrap(body(number)))) {
            throw new AssertionError("expected message " + number + " intact, got " + packet.getInt());
        }
        return packetId;
    }

    private void awaitConfirmed(int count) {
        for (; confirmed < count; confirmed++) {
            assertThat(ByteBuffer.wrap(socket.read(4)).getInt()).isEqualTo(PUBACK | packetId(confirmed));
        }
    }

    private static int packetId(int number) {
        return number % 0xffff + 1;
    }

    private static byte[] body(int number) {
        ByteBuffer body = ByteBuffer.allocate(BODY_BYTES);
        while (body.hasRemaining()) {
            body.putInt(number);
        }
        return body.array();
    }

    @Override
    public void close() {
        socket.close();
    }
}

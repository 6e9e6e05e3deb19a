package io.dragoman.interop.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.RawSocket;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/** Just enough STOMP for ASCII messages, where each call waits for its receipt. */
final class Stomp implements AutoCloseable {
    static final String MARKER = "marker";

    record Delivery(String ack, String body) {}

    private final RawSocket socket;
    private final Queue<String> early = new ArrayDeque<>();

    Stomp(int port) {
        socket = new RawSocket(port).sendText("CONNECT\naccept-version:1.2\nhost:localhost\n\n\0");
        assertThat(nextFrame()).startsWith("CONNECTED");
    }

    Stomp send(String queue, String... bodies) {
        for (String body : bodies) {
            request("SEND\ndestination:/queue/" + queue + "\npersistent:true", body);
        }
        return this;
    }

    void subscribe(String queue) {
        request("SUBSCRIBE\nid:" + queue + "\nack:client-individual\ndestination:/queue/" + queue, "");
    }

    Delivery receive() {
        String frame = early.isEmpty() ? nextFrame() : early.remove();
        assertThat(frame).startsWith("MESSAGE");
        int ack = frame.indexOf("\nack:") + "\nack:".length();
        return new Delivery(frame.substring(ack, frame.indexOf('\n', ack)), frame.substring(frame.indexOf("\n\n") + 2));
    }

    void acknowledge(Delivery delivery) {
        request("ACK\nid:" + delivery.ack, "");
    }

    /** Takes all that a queue has. */
    List<String> drain(String queue) {
        send(queue, MARKER).subscribe(queue);
        List<String> bodies = new ArrayList<>();
        for (Delivery next = receive(); !next.body.equals(MARKER); next = receive()) {
            bodies.add(next.body);
            socket.sendText("ACK\nid:" + next.ack + "\n\n\0");
        }
        return bodies;
    }

    @Override
    public void close() {
        socket.close();
    }

    private void request(String head, String body) {
        socket.sendText(head + "\nreceipt:r\n\n" + body + "\0");
        String frame = nextFrame();
        for (; frame.startsWith("MESSAGE"); frame = nextFrame()) {
            early.add(frame);
        }
        assertThat(frame).startsWith("RECEIPT");
    }

    private String nextFrame() {
        StringBuilder frame = new StringBuilder();
        for (int next = socket.readByte(); next != 0; next = socket.readByte()) {
            frame.append((char) next);
        }
        return frame.toString().stripLeading();
    }
}

package io.dragoman.interop.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.RawSocket;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/** Just enough STOMP for ASCII messages, where each call waits for its receipt. */
public final class Stomp implements AutoCloseable {
    static final String MARKER = "marker";

    /** A MESSAGE frame. */
    public record Delivery(String ack, String body, boolean redelivered) {}

    private final RawSocket socket;
    private final Queue<String> early = new ArrayDeque<>();

    public Stomp(int port) {
        socket = new RawSocket(port);
        try {
            socket.sendText("CONNECT\naccept-version:1.2\nhost:localhost\n\n\0");
            assertThat(nextFrame()).startsWith("CONNECTED");
        } catch (RuntimeException | AssertionError refused) {
            socket.close();
            throw refused;
        }
    }

    public Stomp send(String queue, String... bodies) {
        for (String body : bodies) {
            request("SEND\ndestination:/queue/" + queue + "\npersistent:true", body);
        }
        return this;
    }

    public void subscribe(String queue) {
        request("SUBSCRIBE\nid:" + queue + "\nack:client-individual\ndestination:/queue/" + queue, "");
    }

    Delivery receive() {
        String frame = early.isEmpty() ? nextFrame() : early.remove();
        assertThat(frame).startsWith("MESSAGE");
        int ack = frame.indexOf("\nack:") + "\nack:".length();
        return new Delivery(
                frame.substring(ack, frame.indexOf('\n', ack)),
                frame.substring(frame.indexOf("\n\n") + 2),
                frame.contains("\nredelivered:true\n"));
    }

    /** The next message, and any more that came while it waited for a receipt. */
    public List<Delivery> receiveWaiting() {
        List<Delivery> deliveries = new ArrayList<>();
        do {
            deliveries.add(receive());
        } while (!early.isEmpty());
        return deliveries;
    }

    /** Waits for the receipts only once all are sent. */
    public void acknowledge(List<Delivery> deliveries) {
        deliveries.forEach(delivery -> socket.sendText("ACK\nid:" + delivery.ack + "\nreceipt:r\n\n\0"));
        deliveries.forEach(delivery -> awaitReceipt());
    }

    void acknowledge(Delivery delivery) {
        request("ACK\nid:" + delivery.ack, "");
    }

    /** Takes all that a queue has. */
    public List<String> drain(String queue) {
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
        awaitReceipt();
    }

    private void awaitReceipt() {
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

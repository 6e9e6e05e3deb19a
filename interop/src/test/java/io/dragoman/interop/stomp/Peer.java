package io.dragoman.interop.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.RawSocket;
import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/** A STOMP client whose header lines are written and read as they are on the wire. */
final class Peer {
    private static final String MARKER = "marker";

    /** A frame from the broker. Its header lines are still escaped. */
    record Frame(String command, List<String> lines, String body) {
        String header(String name) {
            return lines.stream()
                    .filter(line -> line.startsWith(name + ":"))
                    .map(line -> line.substring(name.length() + 1))
                    .findFirst()
                    .orElse(null);
        }
    }

    private final RawSocket socket;
    private final Queue<Frame> early = new ArrayDeque<>();
    private int receipts;

    Peer(RawSocket socket) {
        this.socket = socket;
    }

    RawSocket socket() {
        return socket;
    }

    /** Sends a frame without waiting. */
    Peer write(String command, String body, String... headers) {
        StringBuilder frame = new StringBuilder(command).append('\n');
        for (String header : headers) {
            frame.append(header).append('\n');
        }
        socket.sendText(frame + "\n" + body + "\0");
        return this;
    }

    /** Sends a frame and waits for its receipt. */
    Peer request(String command, String... headers) {
        return confirmed(command, "", List.of(headers));
    }

    /** Sends a persistent message and waits for its receipt. */
    Peer send(String destination, String body, String... headers) {
        return confirmed("SEND", body, with(headers, "destination:" + destination, "persistent:true"));
    }

    Peer sendEach(String destination, String... bodies) {
        for (String body : bodies) {
            send(destination, body);
        }
        return this;
    }

    /** With the id {@code s}, unless the headers give one. */
    Peer subscribe(String destination, String... headers) {
        return confirmed("SUBSCRIBE", "", with(headers, "destination:" + destination, "id:s"));
    }

    /** Sends ACK or NACK in the form of the version that the message came in. */
    Peer settle(String command, Frame message, String... headers) {
        if (message.header("ack") != null) {
            return confirmed(command, "", with(headers, "id:" + message.header("ack")));
        }
        String id = "message-id:" + message.header("message-id");
        return confirmed(command, "", with(headers, id, "subscription:" + message.header("subscription")));
    }

    void disconnect() {
        request("DISCONNECT");
        assertThat(socket.awaitClose()).isEmpty();
    }

    Frame message() {
        Frame frame = early.isEmpty() ? read() : early.remove();
        assertThat(frame.command()).as("%s", frame).isEqualTo("MESSAGE");
        return frame;
    }

    List<Frame> messages(int count) {
        List<Frame> messages = new ArrayList<>();
        while (messages.size() < count) {
            messages.add(message());
        }
        return messages;
    }

    /** The bodies that arrive before a marker that it sends to this destination. */
    List<String> bodiesUpToMarker(String destination, String... headers) {
        send(destination, MARKER, headers);
        return bodiesUpToMarker();
    }

    /** The bodies that arrive before a marker that has been sent. */
    List<String> bodiesUpToMarker() {
        List<String> bodies = new ArrayList<>();
        for (Frame frame = message(); !frame.body().equals(MARKER); frame = message()) {
            bodies.add(frame.body());
        }
        return bodies;
    }

    /** Reads an ERROR frame and the close that must follow. */
    Frame error() {
        Frame frame = read();
        assertThat(frame.command()).as("%s", frame).isEqualTo("ERROR");
        assertThat(frame.header("message")).isNotEmpty();
        assertThat(socket.awaitClose()).isEmpty();
        return frame;
    }

    Frame read() {
        String command = until('\n');
        while (command.isEmpty()) {
            command = until('\n');
        }
        List<String> lines = new ArrayList<>();
        for (String line = until('\n'); !line.isEmpty(); line = until('\n')) {
            lines.add(line);
        }
        String length = new Frame(command, lines, "").header("content-length");
        if (length == null) {
            return new Frame(command, lines, until(0));
        }
        String body = new String(socket.read(Integer.parseInt(length)), UTF_8);
        assertThat(socket.readByte()).as("the end of the frame").isZero();
        return new Frame(command, lines, body);
    }

    private Peer confirmed(String command, String body, List<String> headers) {
        String receipt = "r" + ++receipts;
        write(
                command,
                body,
                with(headers.toArray(String[]::new), "receipt:" + receipt).toArray(String[]::new));
        Frame frame = read();
        for (; frame.command().equals("MESSAGE"); frame = read()) {
            early.add(frame);
        }
        assertThat(frame).isEqualTo(new Frame("RECEIPT", List.of("receipt-id:" + receipt), ""));
        return this;
    }

    /** The given headers come first, so they overrule the others. */
    private static List<String> with(String[] given, String... others) {
        List<String> headers = new ArrayList<>(List.of(given));
        headers.addAll(List.of(others));
        return headers;
    }

    private String until(int end) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (int next = socket.readByte(); next != end; next = socket.readByte()) {
            bytes.write(next);
        }
        return bytes.toString(UTF_8);
    }
}

package io.dragoman.interop.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.RawSocket;
import java.io.ByteArrayOutputStream;
import java.util.function.IntFunction;

/** A STOMP connection that sends numbered messages far faster than a client library would. */
final class Flood implements AutoCloseable {
    final RawSocket socket;
    private int sent;

    Flood(Broker broker) {
        socket = broker.socket().sendText("CONNECT\naccept-version:1.2\nhost:localhost\n\n\0");
        assertThat(nextFrame()).startsWith("CONNECTED");
    }

    static int numberOf(String body) {
        return Integer.parseInt(body.strip());
    }

    int sent() {
        return sent;
    }

    /** Sends messages whose bodies are their numbers, padded with spaces, and waits until the broker has taken them. */
    void send(String address, int count, int bodyBytes) {
        send(address, count, bodyBytes, number -> "");
    }

    void send(String address, int count, int bodyBytes, IntFunction<String> headerLines) {
        write(address, count, bodyBytes, number -> headerLines.apply(number) + "receipt:r\n", headerLines);
        assertThat(nextFrame()).startsWith("RECEIPT");
    }

    /** The same without waiting for the broker. */
    void write(String address, int count, int bodyBytes) {
        write(address, count, bodyBytes, number -> "", number -> "");
    }

    Flood subscribe(String address, String headerLines) {
        socket.sendText("SUBSCRIBE\nid:s\nreceipt:r\n" + destination(address) + headerLines + "\n\0");
        assertThat(nextFrame()).startsWith("RECEIPT");
        return this;
    }

    String nextFrame() {
        ByteArrayOutputStream frame = new ByteArrayOutputStream();
        for (int next = socket.readByte(); next != 0; next = socket.readByte()) {
            frame.write(next);
        }
        return frame.toString(UTF_8).stripLeading();
    }

    @Override
    public void close() {
        socket.close();
    }

    private void write(String address, int count, int bodyBytes, IntFunction<String> last, IntFunction<String> others) {
        StringBuilder frames = new StringBuilder();
        for (int left = count; left > 0; left--, sent++) {
            String number = Integer.toString(sent);
            frames.append("SEND\n").append(destination(address)).append((left == 1 ? last : others).apply(sent));
            frames.append('\n')
                    .append(number)
                    .append(" ".repeat(bodyBytes - number.length()))
                    .append('\0');
            if (left == 1 || frames.length() > 1 << 16) {
                socket.sendText(frames.toString());
                frames.setLength(0);
            }
        }
    }

    private static String destination(String address) {
        return "destination:/" + address.replace("://", "/") + "\n";
    }
}

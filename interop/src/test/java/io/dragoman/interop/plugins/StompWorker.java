package io.dragoman.interop.plugins;

import io.dragoman.interop.support.RawSocket;
import java.io.UncheckedIOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A STOMP client that keeps many persistent sends and deliveries under way on one queue, and connects again whenever it is
 * cut off. Its sets are for any thread.
 */
final class StompWorker {
    private static final int WINDOW = 20;
    private static final Pattern RECEIPT = Pattern.compile("(?s)RECEIPT\n.*receipt-id:(\\d+)\n.*");
    private static final Pattern MESSAGE = Pattern.compile("(?s)MESSAGE(?:\n.*)?\nack:([^\n]+)(?:\n.*)?\n\n(\\d+)");

    final Set<Integer> confirmed = ConcurrentHashMap.newKeySet();
    final Set<Integer> received = ConcurrentHashMap.newKeySet();

    /** What the broker said before each time that it cut the client off. */
    final Set<String> errors = ConcurrentHashMap.newKeySet();

    private final int port;
    private volatile boolean finishing;
    private int lastSent;

    StompWorker(int port) {
        this.port = port;
    }

    /** Returns after {@link #finish}, once every message that was confirmed has arrived. */
    void run() {
        while (!isDone() && !Thread.currentThread().isInterrupted()) {
            try (RawSocket socket = new RawSocket(port)) {
                work(socket);
            } catch (UncheckedIOException cutOff) {
                // What was under way may or may not have been taken.
            }
        }
    }

    void finish() {
        finishing = true;
    }

    private boolean isDone() {
        return finishing && received.containsAll(confirmed);
    }

    private void work(RawSocket socket) {
        socket.sendText("CONNECT\naccept-version:1.2\nhost:h\n\n\0"
                + "SUBSCRIBE\nid:s\ndestination:/queue/work\nack:client-individual\n\n\0");
        for (int i = 0; i < WINDOW; i++) {
            send(socket);
        }
        while (!isDone()) {
            String frame = read(socket);
            Matcher receipt = RECEIPT.matcher(frame);
            Matcher message = MESSAGE.matcher(frame);
            if (receipt.matches()) {
                confirmed.add(Integer.valueOf(receipt.group(1)));
                send(socket);
            } else if (message.matches()) {
                received.add(Integer.valueOf(message.group(2)));
                socket.sendText("ACK\nid:" + message.group(1) + "\n\n\0");
            } else if (frame.startsWith("ERROR")) {
                errors.add(frame);
            }
        }
    }

    private void send(RawSocket socket) {
        if (!finishing) {
            lastSent++;
            socket.sendText("SEND\ndestination:/queue/work\npersistent:true\nreceipt:%d\n\n%1$d\0".formatted(lastSent));
        }
    }

    private static String read(RawSocket socket) {
        StringBuilder frame = new StringBuilder();
        for (int next = socket.readByte(); next != 0; next = socket.readByte()) {
            frame.append((char) next);
        }
        return frame.toString().stripLeading();
    }
}

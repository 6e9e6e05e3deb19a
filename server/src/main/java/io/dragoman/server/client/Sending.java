package io.dragoman.server.client;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Bytes;
import io.dragoman.kernel.journal.Progress;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Semaphore;

/**
 * Sends copies of one message and times their confirmations. Each client has a thread that writes and one that reads.
 * A frame's receipt id is the time at which it was due, so nothing is kept for a message that is on its way.
 */
public final class Sending {
    private final Terms terms;
    private final Measurement measurement;
    private final Bytes body;
    private final byte[] head;
    private final boolean stamped;
    private final long originNanos = System.nanoTime();
    private final long originEpochMicros = Measurement.epochMicros();

    /**
     * How much to send, and how.
     *
     * @param perSecond for all clients together; zero for no limit
     * @param window how many messages a client may have unconfirmed
     * @param timeout how long a confirmation may take
     */
    public record Terms(long count, int clients, double perSecond, int window, Duration timeout) {}

    /** A stamped message says when it was sent, so that a receiver can time it. */
    public Sending(
            Address address,
            Map<String, String> headers,
            Bytes body,
            boolean stamped,
            Terms terms,
            Measurement measurement) {
        this.terms = terms;
        this.measurement = measurement;
        this.body = body;
        this.stamped = stamped;
        StringBuilder lines = new StringBuilder("SEND\n")
                .append(Frame.line("destination", address.toString()))
                .append(Frame.line("content-length", Integer.toString(body.length())));
        headers.forEach((name, value) -> lines.append(Frame.line(name, value)));
        head = lines.toString().getBytes(UTF_8);
    }

    /** Returns once the broker has confirmed every message. */
    public void run(Endpoint endpoint, Progress progress) throws IOException {
        try (Crew crew = new Crew()) {
            List<StompConnection> connections = crew.connect(endpoint, (int) Math.min(terms.clients, terms.count));
            Pace pace = new Pace(terms.perSecond);
            measurement.start();
            for (int i = 0; i < connections.size(); i++) {
                StompConnection connection = connections.get(i);
                long share = terms.count / connections.size() + (i < terms.count % connections.size() ? 1 : 0);
                Semaphore window = new Semaphore(terms.window);
                connection.patience(terms.timeout.toMillis() + pace.intervalMillis() * connections.size());
                crew.start(() -> write(connection.output(), share, pace, window));
                crew.start(() -> confirm(connection, share, window));
            }
            crew.await(() -> progress.reached(measurement.messages(), terms.count));
        }
    }

    private void write(OutputStream out, long share, Pace pace, Semaphore window) throws InterruptedException {
        try {
            for (long i = 0; i < share; i++) {
                if (!window.tryAcquire()) {
                    out.flush();
                    window.acquire();
                }
                long nowNanos = System.nanoTime();
                long dueNanos = pace.isLimited() ? pace.nextOnSchedule() : nowNanos;
                if (dueNanos > nowNanos) {
                    out.flush();
                    Pace.sleepUntil(dueNanos);
                }
                writeFrame(out, (dueNanos - originNanos) / 1000);
            }
            out.flush();
        } catch (IOException ignored) {
            // The reader finds out too, and may have been told why.
        }
    }

    private void writeFrame(OutputStream out, long dueMicros) throws IOException {
        String stamp = stamped ? Measurement.SENT_AT + ":" + (originEpochMicros + dueMicros) + "\n" : "";
        out.write(head);
        out.write((stamp + "receipt:" + dueMicros + "\n\n").getBytes(US_ASCII));
        out.write(body.array(), body.offset(), body.length());
        out.write(0);
    }

    private void confirm(StompConnection connection, long share, Semaphore window) throws IOException {
        int freed = 0;
        for (long i = 0; i < share; i++) {
            Frame receipt = connection.poll();
            if (receipt == null) {
                throw new IOException("no confirmation came in time, so the queue or the store may be full. "
                        + "Raise --timeout to wait longer.");
            }
            long dueMicros = Long.parseLong(Objects.requireNonNull(receipt.header("receipt-id")));
            measurement.add(body.length(), (System.nanoTime() - originNanos) / 1000 - dueMicros);
            freed++;
            // The writer is woken once for a batch, and so writes one.
            if (!connection.hasBuffered()) {
                window.release(freed);
                freed = 0;
            }
        }
        connection.disconnect();
    }
}

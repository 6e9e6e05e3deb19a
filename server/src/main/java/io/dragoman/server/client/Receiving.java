package io.dragoman.server.client;

import io.dragoman.api.message.AddressPattern;
import io.dragoman.kernel.journal.Progress;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes messages and times them, on a thread for each client. A message is acknowledged only once it has been handled,
 * and what was fetched beyond the count is not, so it stays in its queue.
 */
public final class Receiving {
    /** How soon a client that has nothing to do notices that the run is over. */
    private static final int POLL_MILLIS = 100;

    private final AddressPattern source;
    private final Terms terms;
    private final Measurement measurement;
    private final Consumer<Frame> handler;
    private final Pace pace;
    private final int prefetch;
    private final AtomicLong claimed = new AtomicLong();
    private final AtomicInteger subscribed = new AtomicInteger();
    private volatile long lastArrivalNanos;

    /**
     * How much to take, and how.
     *
     * @param count for all clients together, as is the rate; zero for no limit
     * @param timeout how long a silence ends the run; null if none does
     */
    public record Terms(
            long count,
            int clients,
            double perSecond,
            int prefetch,
            @Nullable String selector,
            @Nullable Duration timeout) {}

    /** The handler is called from several threads. If it throws, the run ends and that message stays. */
    public Receiving(AddressPattern source, Terms terms, Measurement measurement, Consumer<Frame> handler) {
        this.source = source;
        this.terms = terms;
        this.measurement = measurement;
        this.handler = handler;
        pace = new Pace(terms.perSecond);
        prefetch = terms.count == 0 ? terms.prefetch : (int) Math.min(terms.prefetch, terms.count);
    }

    /** Returns at the count or after the silence. The callback runs once the broker has every subscription. */
    public void run(Endpoint endpoint, Progress progress, Runnable onSubscribed) throws IOException {
        try (Crew crew = new Crew()) {
            List<StompConnection> connections = crew.connect(endpoint, terms.clients);
            lastArrivalNanos = System.nanoTime();
            for (StompConnection connection : connections) {
                crew.start(() -> new Client(connection, onSubscribed).run());
            }
            crew.await(() -> progress.reached(measurement.messages(), terms.count));
        }
    }

    private boolean isOver() {
        return terms.count > 0 && claimed.get() >= terms.count;
    }

    private boolean hasBeenSilent() {
        return terms.timeout != null && System.nanoTime() - lastArrivalNanos > terms.timeout.toNanos();
    }

    /** Between two machines it is no better than their clocks. */
    private static long latencyMicros(Frame message) {
        String sentAt = message.header(Measurement.SENT_AT);
        try {
            return sentAt == null ? -1 : Math.max(0, Measurement.epochMicros() - Long.parseLong(sentAt));
        } catch (NumberFormatException somebodyElses) {
            return -1;
        }
    }

    /** One connection, on its own thread. */
    private final class Client {
        private final StompConnection connection;
        private final Runnable onSubscribed;
        private @Nullable Frame lastHandled;
        private int unacknowledged;

        Client(StompConnection connection, Runnable onSubscribed) {
            this.connection = connection;
            this.onSubscribed = onSubscribed;
        }

        void run() throws IOException {
            connection.patience(POLL_MILLIS);
            connection.send("SUBSCRIBE\nid:0\nack:client\nreceipt:subscribed\n"
                    + Frame.line("destination", source.toString())
                    + Frame.line("activemq.prefetchSize", Integer.toString(prefetch))
                    + (terms.selector == null ? "" : Frame.line("selector", terms.selector)));
            RuntimeException declined = null;
            try {
                receive();
            } catch (RuntimeException fromTheHandler) {
                declined = fromTheHandler;
            }
            acknowledge();
            connection.disconnect();
            if (declined != null) {
                throw declined;
            }
        }

        private void receive() throws IOException {
            while (!isOver()) {
                if (!connection.hasBuffered() || unacknowledged > prefetch / 4) {
                    acknowledge();
                }
                Frame frame = connection.poll();
                if (frame == null) {
                    if (hasBeenSilent()) {
                        return;
                    }
                } else if (frame.is("MESSAGE")) {
                    take(frame);
                } else if (subscribed.incrementAndGet() == terms.clients) {
                    onSubscribed.run();
                }
            }
        }

        private void take(Frame message) throws IOException {
            if (terms.count > 0 && claimed.getAndIncrement() >= terms.count) {
                return;
            }
            if (pace.isLimited()) {
                long dueNanos = pace.nextFromNow();
                if (dueNanos > System.nanoTime()) {
                    acknowledge();
                    Pace.sleepUntil(dueNanos);
                }
            }
            long latencyMicros = latencyMicros(message);
            handler.accept(message);
            measurement.add(message.body().length, latencyMicros);
            lastArrivalNanos = System.nanoTime();
            lastHandled = message;
            unacknowledged++;
        }

        /** One ACK covers all before it. */
        private void acknowledge() throws IOException {
            if (lastHandled != null) {
                connection.send("ACK\n" + Frame.line("id", Objects.requireNonNull(lastHandled.header("ack"))));
                lastHandled = null;
                unacknowledged = 0;
            }
        }
    }
}

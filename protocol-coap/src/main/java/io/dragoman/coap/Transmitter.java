package io.dragoman.coap;

import io.dragoman.api.protocol.Connection;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ThreadLocalRandom;
import org.eclipse.californium.core.coap.CoAP;
import org.eclipse.californium.core.coap.Message;
import org.jspecify.annotations.Nullable;

/**
 * Sends the messages that have ids of the broker's own. Confirmable ones go one at a time, each again and again at
 * doubling intervals until it is answered (RFC 7252, 4.2 and 4.7). A peer that never answers loses its connection.
 *
 * <p>Threading: confined to the connection's thread.
 */
final class Transmitter {
    private final Connection connection;
    private final Timing timing;
    private final MessageIds ids = new MessageIds();
    private final Deque<Confirmable> line = new ArrayDeque<>(2);

    // Set while the first in line is under way, or waits for an id.
    private Connection.@Nullable Timer timer;

    /** Hears what the peer made of a confirmable message. */
    @FunctionalInterface
    interface Outcome {
        Outcome IGNORED = acknowledged -> {};

        /** If it was not acknowledged, it was reset. */
        void answered(boolean acknowledged);
    }

    Transmitter(Connection connection, Timing timing) {
        this.connection = connection;
        this.timing = timing;
    }

    /** It may be lost on the way, and so is simply dropped while there is no id for it. */
    void sendOnce(Message message) {
        if (ids.waitMillis(connection.now()) == 0) {
            Wire.send(connection, Wire.write(message, CoAP.Type.NON, ids.take(connection.now())));
        }
    }

    Confirmable sendConfirmably(Message message, Outcome outcome) {
        Confirmable confirmable = new Confirmable(message, outcome);
        line.add(confirmable);
        startNext();
        return confirmable;
    }

    /** An empty ACK or reset has come. */
    void hear(Message answer) {
        Confirmable first = line.peekFirst();
        if (first != null && first.message.getMID() == answer.getMID()) {
            first.withdraw();
            first.outcome.answered(answer.getType() == CoAP.Type.ACK);
        }
    }

    int unanswered() {
        return line.size();
    }

    private void startNext() {
        Confirmable first = line.peekFirst();
        if (first == null || timer != null) {
            return;
        }
        long waitMillis = ids.waitMillis(connection.now());
        if (waitMillis > 0) {
            timer = connection.schedule(Duration.ofMillis(waitMillis), () -> {
                timer = null;
                startNext();
            });
        } else {
            long leastNanos = timing.ackTimeout().toNanos();
            Duration patience =
                    Duration.ofNanos(leastNanos + ThreadLocalRandom.current().nextLong(leastNanos / 2));
            transmit(Wire.write(first.message, CoAP.Type.CON, ids.take(connection.now())), patience, 0);
        }
    }

    private void transmit(byte[] datagram, Duration patience, int retransmissions) {
        Wire.send(connection, datagram);
        timer = connection.schedule(patience, () -> {
            if (retransmissions < Timing.MAX_RETRANSMISSIONS) {
                transmit(datagram, patience.multipliedBy(2), retransmissions + 1);
            } else {
                connection.abort("it did not answer a message that was sent " + (retransmissions + 1) + " times");
            }
        });
    }

    /** A message in the line. */
    final class Confirmable {
        private final Message message;
        private final Outcome outcome;

        private Confirmable(Message message, Outcome outcome) {
            this.message = message;
            this.outcome = outcome;
        }

        /** Sends it no more, and hears no answer to it. If it has had one, this does nothing. */
        void withdraw() {
            if (timer != null && equals(line.peekFirst())) {
                timer.cancel();
                timer = null;
            }
            line.remove(this);
            startNext();
        }
    }
}

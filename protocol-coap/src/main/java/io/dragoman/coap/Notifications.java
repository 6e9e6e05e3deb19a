package io.dragoman.coap;

import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.protocol.Connection;
import io.dragoman.api.session.Delivery;
import io.dragoman.api.session.Settlement;
import io.dragoman.coap.Exchanges.Exchange;
import io.dragoman.coap.Observations.Observation;
import java.util.ArrayDeque;
import java.util.Deque;
import org.eclipse.californium.core.coap.BlockOption;
import org.eclipse.californium.core.coap.Response;
import org.jspecify.annotations.Nullable;

/**
 * Takes deliveries to one peer, one at a time, and accepts each once the peer has acknowledged all of it.
 *
 * <p>The notification of a large message holds only its first block, and the peer asks for the others. The last is sent as
 * a confirmable message: were it lost unnoticed, the next notification would make the peer give this one up.
 *
 * <p>Threading: confined to the connection's thread.
 */
final class Notifications {
    private final Connection connection;
    private final Transmitter transmitter;
    private final Timing timing;
    private final Runnable onHeldChanged;
    private final Deque<Notification> waiting = new ArrayDeque<>(2);
    private long heldBytes;

    // These concern the one that is under way.
    private @Nullable Notification current;
    private boolean inBlocks;
    private Transmitter.@Nullable Confirmable unanswered;
    private Connection.@Nullable Timer patience;

    private record Notification(Observation observation, Delivery delivery, Representation representation) {}

    Notifications(Connection connection, Transmitter transmitter, Timing timing, Runnable onHeldChanged) {
        this.connection = connection;
        this.transmitter = transmitter;
        this.timing = timing;
        this.onHeldChanged = onHeldChanged;
    }

    void add(Observation observation, Delivery delivery, Representation representation) {
        waiting.add(new Notification(observation, delivery, representation));
        heldBytes += representation.content().length();
        sendNext();
    }

    /** Drops this observation's delivery, if it has one, and leaves that unsettled. */
    void withdraw(Observation observation) {
        if (isSendingTo(observation)) {
            endCurrent();
        }
        for (Notification notification : waiting) {
            if (notification.observation.equals(observation)) {
                waiting.remove(notification);
                heldBytes -= notification.representation.content().length();
                break;
            }
        }
        sendNext();
    }

    boolean isSendingTo(Observation observation) {
        return current != null && current.observation.equals(observation);
    }

    /** Answers a request for a later block, and says whether that was one of the message under way. */
    boolean serveBlock(Exchange exchange, AddressPattern source, BlockOption block) {
        Notification notification = current;
        if (notification == null
                || !inBlocks
                || !notification.observation.source().equals(source)) {
            return false;
        }
        Response response = notification.representation.response(block);
        stopWaiting(); // Asking shows that the block before has arrived.
        if (Representation.hasMoreAfter(response)) {
            exchange.respond(response);
            awaitNextRequest();
        } else {
            unanswered = exchange.respondConfirmably(
                    response, acknowledged -> finish(acknowledged ? Settlement.ACCEPT : Settlement.FAIL));
        }
        return true;
    }

    long heldBytes() {
        return heldBytes;
    }

    private void sendNext() {
        if (current == null && !waiting.isEmpty()) {
            Notification next = waiting.remove();
            Response response = next.observation.notification(next.representation);
            current = next;
            inBlocks = Representation.hasMoreAfter(response);
            unanswered = transmitter.sendConfirmably(response, acknowledged -> {
                if (!acknowledged) {
                    next.observation.cancel();
                } else if (inBlocks) {
                    awaitNextRequest();
                } else {
                    finish(Settlement.ACCEPT);
                }
            });
        }
        onHeldChanged.run();
    }

    private void awaitNextRequest() {
        patience = connection.schedule(timing.longestWait(), () -> finish(Settlement.FAIL));
    }

    private void finish(Settlement settlement) {
        if (current != null) {
            current.observation.settle(current.delivery, settlement);
            endCurrent();
            sendNext();
        }
    }

    private void endCurrent() {
        heldBytes -= current == null ? 0 : current.representation.content().length();
        current = null;
        stopWaiting();
    }

    private void stopWaiting() {
        if (unanswered != null) {
            unanswered.withdraw();
            unanswered = null;
        }
        if (patience != null) {
            patience.cancel();
            patience = null;
        }
    }
}

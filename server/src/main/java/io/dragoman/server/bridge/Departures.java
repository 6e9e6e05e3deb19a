package io.dragoman.server.bridge;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Message;
import io.dragoman.api.protocol.Uncarriable;
import io.dragoman.api.protocol.advanced.Dialer;
import io.dragoman.api.session.Delivery;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.advanced.BridgeEnd;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One attempt's messages to the far side, from their delivery here to their settlement. Confined to the bridge's loop. */
final class Departures {
    private final Bridge bridge;
    private final Direction outward;
    private final Runnable onStart;
    private final Deque<Waiting> waiting = new ArrayDeque<>();

    /** The numbers of those that have left, oldest first. */
    private final Set<Long> unanswered = new LinkedHashSet<>();

    private @Nullable BridgeEnd farSide;
    private Dialer.Kinship kinship = Dialer.Kinship.FOREIGN;
    private @Nullable Direction inward;
    private boolean sending;

    private record Waiting(Delivery delivery, Message message) {}

    Departures(Bridge bridge, Direction outward, Runnable onStart) {
        this.bridge = bridge;
        this.outward = outward;
        this.onStart = onStart;
    }

    void start(BridgeEnd there, Dialer.Kinship itsKinship, Direction back) {
        farSide = there;
        kinship = itsKinship;
        inward = back;
        sendWaiting();
        onStart.run();
    }

    void add(Delivery delivery) {
        waiting.add(new Waiting(delivery, delivery.message()));
        sendWaiting();
    }

    boolean hasStarted() {
        return farSide != null;
    }

    /** A Dragoman says what it refuses, so its hanging up is never a message's fault. */
    void farSideHungUp() {
        if (kinship != Dialer.Kinship.DRAGOMAN && !unanswered.isEmpty()) {
            bridge.suspects.hungUpOn(unanswered.iterator().next(), unanswered.size());
        }
    }

    void close() {
        farSide = null;
        bridge.counts.inFlight.add(-unanswered.size());
        unanswered.clear();
    }

    private void sendWaiting() {
        if (sending) {
            return; // An outcome may come at once.
        }
        sending = true;
        while (farSide != null && !waiting.isEmpty() && (unanswered.isEmpty() || !bridge.suspects.areSentAlone())) {
            send(waiting.remove(), farSide);
        }
        sending = false;
    }

    private void send(Waiting next, BridgeEnd there) {
        Delivery delivery = next.delivery;
        unanswered.add(delivery.messageNumber());
        bridge.counts.inFlight.increment();
        try {
            if (bridge.suspects.isGuilty(delivery.messageNumber())) {
                throw new Uncarriable("the far side hangs up whenever it is sent this message");
            }
            Message renamed = outward.rename(next.message);
            if (kinship == Dialer.Kinship.ECHOING && requireNonNull(inward).forwardOf(renamed.address()) != null) {
                bridge.echoes.expect(renamed, System.currentTimeMillis());
            }
            there.pass(renamed, settlement -> answered(delivery, settlement));
        } catch (Uncarriable hopeless) {
            answered(delivery, hopeless.settlement());
        }
    }

    private void answered(Delivery delivery, Settlement settlement) {
        if (!unanswered.remove(delivery.messageNumber())) {
            return;
        }
        bridge.counts.inFlight.decrement();
        bridge.suspects.answered(delivery.messageNumber());
        switch (settlement.outcome()) {
            case ACCEPT -> {
                bridge.counts.sent.increment();
                delivery.settle(settlement);
            }
            case REJECT, UNDELIVERABLE -> {
                bridge.counts.refused.increment();
                delivery.settle(Settlement.reject(bridge.settings() + ": " + settlement.reason()));
            }
            // It is tried again, as often as the policy says.
            default -> delivery.settle(Settlement.FAIL);
        }
        sendWaiting();
    }
}

package io.dragoman.server.bridge;

import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import io.dragoman.api.protocol.Uncarriable;
import io.dragoman.api.protocol.advanced.Dialer;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.advanced.BridgeEnd;
import io.dragoman.kernel.bridge.BridgeRequest;
import io.dragoman.kernel.bridge.Mark;
import io.dragoman.kernel.link.WholeSession;
import java.util.List;
import java.util.function.Consumer;

/** One attempt's messages from the far side. Each is accepted there once it is on our disk. Confined to the bridge's loop. */
final class Arrivals {
    private final Bridge bridge;
    private final WholeSession session;
    private final BridgeEnd here;
    private final Direction inward;
    private Dialer.Kinship kinship = Dialer.Kinship.FOREIGN;

    Arrivals(Bridge bridge, WholeSession session, Direction inward) {
        this.bridge = bridge;
        this.session = session;
        this.inward = inward;
        here = session.bridge();
    }

    void comeFrom(Dialer.Kinship farSide) {
        kinship = farSide;
    }

    void add(Message asSent, Consumer<Settlement> outcome) {
        Message message = confined(asSent);
        boolean foreign = kinship != Dialer.Kinship.DRAGOMAN;
        // A foreign broker keeps the subscriptions of forwards that have been removed.
        if ((foreign
                        && inward.forwardOf(message.address()) == null
                        && !message.address().isQueue())
                || (kinship == Dialer.Kinship.ECHOING && bridge.echoes.isOne(message, System.currentTimeMillis()))) {
            outcome.accept(Settlement.ACCEPT);
            return;
        }
        Message renamed;
        try {
            renamed = inward.rename(foreign ? Mark.doubted(message) : message);
        } catch (Uncarriable nowhere) {
            refuse(message, nowhere.settlement().reason(), outcome);
            return;
        }
        here.pass(renamed, settlement -> {
            if (settlement.equals(Settlement.ACCEPT)) {
                bridge.counts.received.increment();
                outcome.accept(settlement);
            } else {
                refuse(renamed, settlement.reason(), outcome);
            }
        });
    }

    /** The session has the broker's authority, which the far side's clients must not borrow. */
    private Message confined(Message message) {
        List<Property> kept =
                message.properties().stream().filter(this::mayEnter).toList();
        return kept.size() == message.properties().size()
                ? message
                : message.toBuilder().properties(kept).amended(true).build();
    }

    private boolean mayEnter(Property property) {
        return switch (property.name()) {
            case Property.VIA -> true;
            case Property.REASON -> kinship == Dialer.Kinship.DRAGOMAN;
            case Property.NOTIFY_FAILURE -> inward.leadsTo(property.text().strip());
            default -> !Property.isBrokers(property.name());
        };
    }

    /** A Dragoman dead-letters it there. Any other broker may not, so then it is done here. */
    private void refuse(Message message, String cause, Consumer<Settlement> outcome) {
        bridge.counts.refused.increment();
        String reason = bridge.settings() + ": " + cause;
        if (kinship == Dialer.Kinship.DRAGOMAN) {
            outcome.accept(Settlement.reject(reason));
        } else {
            session.ask(new BridgeRequest.GiveUp(message, reason), done -> outcome.accept(Settlement.ACCEPT));
        }
    }
}

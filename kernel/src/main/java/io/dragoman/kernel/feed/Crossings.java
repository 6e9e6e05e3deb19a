package io.dragoman.kernel.feed;

import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.bridge.Demand;
import java.util.List;

/**
 * Decides whether a queue's message may cross a bridge to another broker's consumers. It moves only towards a consumer
 * that is nearer to taking it, so it cannot go round a ring; and it moves again when the consumers here have gone.
 */
final class Crossings {
    private Crossings() {}

    /** The bridge is one of the takers. */
    static boolean allow(Taker bridge, List<Taker> takers, Entry entry, Message message) {
        boolean hasConsumers = false;
        boolean wantedHere = false;
        for (int i = 0; i < takers.size(); i++) {
            Taker other = takers.get(i);
            if (other.isOnDemand() && Demand.isNearer(other.demand, bridge.demand)) {
                return false;
            }
            if (other.consumesHere()) {
                hasConsumers = true;
                wantedHere = wantedHere || other.wants(entry, message);
            }
        }
        boolean hasCrossed = message.property(Property.VIA) != null;
        boolean sureOfATaker = !Demand.isChoosy(bridge.demand);
        if (wantedHere) {
            // The consumers here are busy. A neighbour's may help, but never hand the message back.
            return !hasCrossed && sureOfATaker && Demand.distance(bridge.demand) == 1;
        }
        return !hasConsumers || !hasCrossed || sureOfATaker;
    }
}

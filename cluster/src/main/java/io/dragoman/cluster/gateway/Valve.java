package io.dragoman.cluster.gateway;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Lets deliveries from several partitions through to a plugin, in order, as one limit allows. Confined to the connection's thread. */
final class Valve {
    private final Itinerary itinerary;
    private final Reception reception;
    private final Predicate<ClusterDelivery> hasRoomFor;
    private final Consumer<ClusterDelivery> receiver;
    private final Deque<ClusterDelivery> waiting = new ArrayDeque<>(0);
    private boolean openingLater;

    Valve(
            Itinerary itinerary,
            Reception reception,
            Predicate<ClusterDelivery> hasRoomFor,
            Consumer<ClusterDelivery> receiver) {
        this.itinerary = itinerary;
        this.reception = reception;
        this.hasRoomFor = hasRoomFor;
        this.receiver = receiver;
    }

    /** Call it where the plugin may be called. */
    void offer(ClusterDelivery delivery) {
        if (waiting.isEmpty() && hasRoomFor.test(delivery)) {
            delivery.showTo(receiver);
        } else {
            waiting.add(delivery);
            reception.countWaiting(delivery.message().footprint());
        }
    }

    int size() {
        return waiting.size();
    }

    /** Call it where the plugin may be called. */
    void open() {
        while (!waiting.isEmpty() && hasRoomFor.test(waiting.element())) {
            take().showTo(receiver);
        }
    }

    /** There may be room, but the plugin is in the middle of a call. */
    void openLater() {
        if (!waiting.isEmpty() && !openingLater) {
            openingLater = true;
            itinerary.gateway().later(() -> {
                openingLater = false;
                itinerary.callPlugin(this::open);
            });
        }
    }

    /** Takes out all that waits. */
    void empty(Consumer<ClusterDelivery> action) {
        while (!waiting.isEmpty()) {
            action.accept(take());
        }
    }

    private ClusterDelivery take() {
        reception.countWaiting(-waiting.element().message().footprint());
        return waiting.remove();
    }
}

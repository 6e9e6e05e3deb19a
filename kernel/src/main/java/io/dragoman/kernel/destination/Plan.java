package io.dragoman.kernel.destination;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Message;
import io.dragoman.kernel.feed.Capacity;
import io.dragoman.kernel.feed.Feed;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where one message goes. It is valid only in the step that made it. */
public final class Plan {
    final Message message;
    final Controls controls;
    final List<Stop> stops = new ArrayList<>(2);
    long retainedBytes;

    // Most messages meet no route.
    private @Nullable List<Address> routedTo;
    private boolean limited;
    private boolean waitsForStore;

    Plan(Message message, Controls controls) {
        this.message = message;
        this.controls = controls;
    }

    /** Whether it may have to wait: it leads to a queue with a {@link Capacity}, or into a full store. */
    public boolean isLimited() {
        return limited || waitsForStore;
    }

    public boolean waitsForStore() {
        return waitsForStore;
    }

    /** Visits each address that the message passes or reaches. */
    public void forEachPlace(Consumer<Address> visitor) {
        visitor.accept(message.address());
        if (routedTo != null) {
            routedTo.forEach(visitor);
        }
    }

    /** Visits each limited queue that it reaches, with the message that this gets. */
    public void forEachLimited(BiConsumer<Capacity, Message> visitor) {
        for (Stop stop : stops) {
            Capacity capacity = stop.capacity();
            if (capacity != null) {
                visitor.accept(capacity, stop.message);
            }
        }
    }

    void add(Stop stop) {
        stops.add(stop);
        limited |= stop.capacity() != null;
    }

    /** Hears that the store is full. */
    void heedFullStore() {
        waitsForStore = stops.stream().anyMatch(Stop::needsStore);
    }

    boolean reachesFirst(Address target) {
        routedTo = routedTo == null ? new ArrayList<>(2) : routedTo;
        return !target.equals(message.address()) && !routedTo.contains(target) && routedTo.add(target);
    }

    /**
     * One destination, and the message as it gets it.
     *
     * @param feed the queue; or for a topic, what holds its messages until it has a subscription
     */
    record Stop(
            Message message, Junction junction, @Nullable Feed feed) {
        boolean retains() {
            return message.retain()
                    && !message.address().isQueue()
                    && !message.address().isTemporary();
        }

        @Nullable
        Capacity capacity() {
            return feed == null ? null : feed.capacity();
        }

        int maxEntries() {
            if (message.address().isQueue()) {
                return 1;
            }
            return junction.audience.size()
                    + (retains() ? 1 : 0)
                    + (feed == null ? 0 : 1)
                    + (junction.keepsHistory ? 1 : 0);
        }

        /** What is not persistent goes to the disk too, in a backlog that may not discard it and is not keeping up. */
        boolean needsStore() {
            return retains()
                    || (feed != null
                            && (feed.isBehind()
                                    || (message.persistent() && feed.backlog().isDurable())))
                    || junction.audience.stream()
                            .anyMatch(interest -> interest.assures(message)
                                    && interest.feed().backlog().isDurable());
        }

        /** What is acknowledged cannot be dropped, so a backlog that has no room for it refuses it. */
        void requireRoom() {
            if (feed != null) {
                feed.requireRoom();
            }
            for (Interest interest : junction.audience) {
                if (interest.assures(message) && interest.feed().backlog().isDurable()) {
                    interest.feed().requireRoom();
                }
            }
        }
    }
}

package io.dragoman.kernel.feed;

import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import io.dragoman.kernel.backlog.Backlog;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.backlog.Lane;
import io.dragoman.kernel.limit.Quota;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Knows which waiting entries of one share have been superseded by a newer one with the same value of a property. An
 * entry's label is a hash of that value. Entries that leave are noticed late, by looking them up.
 */
final class Newest {
    private static final int PLACE_BYTES = 100;
    private static final long FNV_OFFSET = 0xcbf29ce484222325L;
    private static final long FNV_PRIME = 0x100000001b3L;

    private final Backlog backlog;
    private final Quota quota;
    private final Map<Long, Place> byLabelOldestFirst = new LinkedHashMap<>();
    private final Queue<Place> superseded = new ArrayDeque<>();

    /** Starts with what the backlog holds from before a restart. */
    Newest(Backlog backlog, int share, Quota quota) {
        this.backlog = backlog;
        this.quota = quota;
        backlog.inspect(entry -> {
            if (Lane.share(entry.lane()) == share) {
                add(entry);
            }
        });
    }

    /** Zero if the message lacks the property. */
    static long labelOf(Message message, String propertyName) {
        Property property = message.property(propertyName);
        if (property == null) {
            return 0;
        }
        String text = property.text();
        long hash = FNV_OFFSET;
        for (int i = 0; i < text.length(); i++) {
            hash = (hash ^ text.charAt(i)) * FNV_PRIME;
        }
        return hash == 0 ? 1 : hash;
    }

    /** An entry that the quota has no room for is evicted by age alone. */
    void add(Entry entry) {
        long label = entry.marks().label();
        if (label == 0) {
            return;
        }
        Place older = byLabelOldestFirst.remove(label);
        if (older != null) {
            superseded.add(older);
        }
        if (quota.hasRoomFor(PLACE_BYTES)) {
            quota.take(PLACE_BYTES);
            byLabelOldestFirst.put(label, new Place(entry.lane(), entry.id()));
        }
    }

    @Nullable
    Entry takeSuperseded() {
        while (!superseded.isEmpty()) {
            quota.give(PLACE_BYTES);
            Entry entry = waitingAt(superseded.remove());
            if (entry != null) {
                return entry;
            }
        }
        return null;
    }

    /** Forgets entries that have left, from the oldest on. */
    void prune() {
        prune(byLabelOldestFirst.values().iterator());
        prune(superseded.iterator());
    }

    void clear() {
        quota.give((long) PLACE_BYTES * (byLabelOldestFirst.size() + superseded.size()));
        byLabelOldestFirst.clear();
        superseded.clear();
    }

    private void prune(Iterator<Place> places) {
        while (places.hasNext() && waitingAt(places.next()) == null) {
            places.remove();
            quota.give(PLACE_BYTES);
        }
    }

    private @Nullable Entry waitingAt(Place place) {
        Entry entry = backlog.find(place.lane, place.id);
        return entry != null && entry.isWaiting() ? entry : null;
    }

    private record Place(int lane, long id) {}
}

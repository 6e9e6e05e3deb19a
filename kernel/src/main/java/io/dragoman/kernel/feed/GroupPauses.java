package io.dragoman.kernel.feed;

import io.dragoman.api.message.Message;
import io.dragoman.kernel.backlog.Backlog;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.backlog.Lane;
import io.dragoman.kernel.limit.Quota;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * Keeps a group's later messages from overtaking one that is waiting out a redelivery delay.
 *
 * <p>Every reader meets the failed message first, so a pause begins there and needs nothing stored. What the readers
 * pass over meanwhile is shown to them again when it ends.
 */
final class GroupPauses {
    private static final int PLACE_BYTES = 100;
    private static final int PAUSE_BYTES = 400;

    // Past this many it is cheaper to let the readers look through everything again.
    private static final int MAX_HELD_BACK = 1024;

    private final Backlog backlog;
    private final Quota quota;
    private final Consumer<Entry> revisit;
    private final Runnable rewind;
    private final Map<String, Pause> byGroup = new HashMap<>();
    private final Map<Long, Pause> byFailedId = new HashMap<>();

    GroupPauses(Backlog backlog, Quota quota, Consumer<Entry> revisit, Runnable rewind) {
        this.backlog = backlog;
        this.quota = quota;
        this.revisit = revisit;
        this.rewind = rewind;
    }

    boolean knows(Entry failed) {
        return byFailedId.containsKey(failed.id());
    }

    /** With the quota full, the group goes on without it. */
    void begin(Entry failed, String group) {
        if (quota.hasRoomFor(cost(group))) {
            Pause pause = byGroup.computeIfAbsent(group, Pause::new);
            pause.failed.add(Place.of(failed));
            byFailedId.put(failed.id(), pause);
            quota.take(cost(group));
        }
    }

    /** Says whether the entry must wait. */
    boolean holdsBack(Entry entry, Message message) {
        Pause pause = byGroup.isEmpty() ? null : byGroup.get(message.group());
        if (pause == null || Place.ORDER.compare(Place.of(entry), pause.failed.first()) < 0) {
            return false;
        }
        if (pause.heldBack.size() >= MAX_HELD_BACK || !quota.hasRoomFor(PLACE_BYTES)) {
            pause.overflowed = true;
        } else if (pause.heldBack.add(Place.of(entry))) {
            quota.take(PLACE_BYTES);
        }
        return true;
    }

    /** The entry's delay is over, or it is being removed. */
    void end(Entry failed) {
        Pause pause = byFailedId.remove(failed.id());
        if (pause == null) {
            return;
        }
        pause.failed.remove(Place.of(failed));
        quota.give(cost(pause.group) + (long) PLACE_BYTES * pause.heldBack.size());
        if (pause.failed.isEmpty()) {
            byGroup.remove(pause.group);
        }
        for (Place place : pause.heldBack) {
            Entry entry = backlog.find(place.lane, place.id);
            if (entry != null && entry.isWaiting()) {
                revisit.accept(entry);
            }
        }
        pause.heldBack.clear();
        if (pause.overflowed) {
            pause.overflowed = false;
            rewind.run();
        }
    }

    void clear() {
        byFailedId.values().forEach(pause -> quota.give(cost(pause.group)));
        byGroup.values().forEach(pause -> quota.give((long) PLACE_BYTES * pause.heldBack.size()));
        byFailedId.clear();
        byGroup.clear();
    }

    private static long cost(String group) {
        return PAUSE_BYTES + 2L * group.length();
    }

    private static final class Pause {
        final String group;
        final TreeSet<Place> failed = new TreeSet<>(Place.ORDER);
        final Set<Place> heldBack = new LinkedHashSet<>(2);
        boolean overflowed;

        Pause(String group) {
            this.group = group;
        }
    }

    private record Place(int lane, long id) {
        static final Comparator<Place> ORDER =
                Comparator.<Place>comparingInt(place -> -Lane.rank(place.lane)).thenComparingLong(Place::id);

        static Place of(Entry entry) {
            return new Place(entry.lane(), entry.id());
        }
    }
}

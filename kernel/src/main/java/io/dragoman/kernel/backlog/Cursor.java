package io.dragoman.kernel.backlog;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Message;
import java.util.Comparator;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * How far a reader has looked through a backlog. It meets each waiting entry once, and again only if that entry is put
 * back, so a reader that wants few of them never looks through the rest a second time.
 */
public final class Cursor {
    // Past this many it is cheaper to go back and look again than to remember them.
    private static final int MAX_REVISITS = 4096;

    private static final int MAX_LOOK_AHEAD = 4096;

    private final Backlog backlog;
    private final long[] nextIds = new long[Message.MAX_PRIORITY + 1];
    private @Nullable TreeSet<Place> revisits;

    /** Starts at the front. */
    public Cursor(Backlog backlog) {
        this.backlog = backlog;
    }

    /** The next waiting entry. It stays next until it is passed. */
    public @Nullable Entry peek() {
        for (int i = 0; i < backlog.lines.size(); i++) {
            Line line = backlog.lines.get(i);
            Entry entry = nextRevisit(line);
            if (entry != null) {
                return entry;
            }
            entry = line.waitingFrom(nextIds[line.priority]);
            nextIds[line.priority] = entry == null ? line.highestId() + 1 : entry.id;
            if (entry != null) {
                return entry;
            }
        }
        return null;
    }

    /** Moves past the entry that {@link #peek} gave. */
    public void pass(Entry entry) {
        if (entry.id >= nextIds[entry.priority]) {
            nextIds[entry.priority] = entry.id + 1;
        } else if (revisits != null) {
            revisits.remove(new Place(entry.priority, entry.id));
        }
    }

    /** Hears that an entry was put back. */
    public void revisit(Entry entry) {
        if (entry.id >= nextIds[entry.priority]) {
            return;
        }
        if (revisits == null) {
            revisits = new TreeSet<>(Comparator.comparingInt(Place::priority).thenComparingLong(Place::id));
        }
        revisits.add(new Place(entry.priority, entry.id));
        if (revisits.size() > MAX_REVISITS) {
            revisits.forEach(place -> nextIds[place.priority] = Math.min(nextIds[place.priority], place.id));
            revisits = null;
        }
    }

    /** Selects the next entry and the waiting ones behind it that are not delayed, to read ahead. */
    public void selectUpcoming(Selection selection) {
        Entry entry = peek();
        for (int looked = 0; entry != null && looked < MAX_LOOK_AHEAD; looked++) {
            if (entry.notBefore == 0 && !selection.add(entry)) {
                return;
            }
            entry = requireNonNull(entry.page).line.waitingFrom(entry.id + 1);
        }
    }

    private @Nullable Entry nextRevisit(Line line) {
        while (revisits != null) {
            Place place = revisits.ceiling(new Place(line.priority, 0));
            if (place == null || place.priority != line.priority) {
                revisits = revisits.isEmpty() ? null : revisits;
                return null;
            }
            Entry entry = line.find(place.id);
            if (entry != null && entry.isWaiting()) {
                return entry;
            }
            revisits.remove(place);
        }
        return null;
    }

    private record Place(int priority, long id) {}
}

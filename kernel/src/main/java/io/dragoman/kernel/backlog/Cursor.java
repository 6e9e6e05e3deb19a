package io.dragoman.kernel.backlog;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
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
    private long[] nextIds = new long[1];
    private @Nullable TreeSet<Place> revisits;

    /** Starts at the front. */
    public Cursor(Backlog backlog) {
        this.backlog = backlog;
    }

    /** The next waiting entry. It stays next until it is passed. */
    public @Nullable Entry peek() {
        List<Line> lines = backlog.lines;
        if (nextIds.length < lines.size()) {
            nextIds = Arrays.copyOf(nextIds, lines.size());
        }
        Entry best = null;
        for (int i = 0; i < lines.size() && (best == null || lines.get(i).rank == Lane.rank(best.lane)); i++) {
            Entry entry = next(lines.get(i));
            if (entry != null && (best == null || entry.id < best.id)) {
                best = entry;
            }
        }
        return best;
    }

    /** Moves past the entry that {@link #peek} gave. */
    public void pass(Entry entry) {
        int line = lineOf(entry).number;
        if (entry.id >= nextIds[line]) {
            nextIds[line] = entry.id + 1;
        } else if (revisits != null) {
            revisits.remove(new Place(line, entry.id));
        }
    }

    /** Hears that an entry was put back. */
    public void revisit(Entry entry) {
        int line = lineOf(entry).number;
        if (line >= nextIds.length || entry.id >= nextIds[line]) {
            return;
        }
        if (revisits == null) {
            revisits = new TreeSet<>(Comparator.comparingInt(Place::line).thenComparingLong(Place::id));
        }
        revisits.add(new Place(line, entry.id));
        if (revisits.size() > MAX_REVISITS) {
            revisits.forEach(place -> nextIds[place.line] = Math.min(nextIds[place.line], place.id));
            revisits = null;
        }
    }

    /** Moves past this place in a queue, and past all lanes that are served before it. */
    public void skipPast(int lane, long id) {
        nextIds = Arrays.copyOf(nextIds, Math.max(nextIds.length, backlog.lines.size()));
        for (Line line : backlog.lines) {
            if (line.rank >= Lane.rank(lane)) {
                nextIds[line.number] = (line.lane == lane ? Math.min(id, line.highestId()) : line.highestId()) + 1;
            }
        }
    }

    /** Goes back to the front. */
    public void rewind() {
        Arrays.fill(nextIds, 0);
        revisits = null;
    }

    /** Selects the next entry and the waiting ones behind it, to read ahead. Those that their senders delayed are left out. */
    public void selectUpcoming(Selection selection) {
        Entry entry = peek();
        for (int looked = 0; entry != null && looked < MAX_LOOK_AHEAD; looked++) {
            if ((entry.notBefore == 0 || looked == 0 || entry.failures > 0) && !selection.add(entry)) {
                return;
            }
            entry = lineOf(entry).waitingFrom(entry.id + 1);
        }
    }

    private @Nullable Entry next(Line line) {
        Entry entry = nextRevisit(line);
        if (entry == null) {
            entry = line.waitingFrom(nextIds[line.number]);
            nextIds[line.number] = entry == null ? line.highestId() + 1 : entry.id;
        }
        return entry;
    }

    private @Nullable Entry nextRevisit(Line line) {
        while (revisits != null) {
            Place place = revisits.ceiling(new Place(line.number, 0));
            if (place == null || place.line != line.number) {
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

    private static Line lineOf(Entry entry) {
        return requireNonNull(entry.page).line;
    }

    private record Place(int line, long id) {}
}

package io.dragoman.kernel.backlog;

import static java.util.Objects.requireNonNull;

import io.dragoman.kernel.journal.Position;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Neighbouring entries of one {@link Line}, in order. It is either open, as objects, or packed, as a few bytes for each.
 * Only the summary fields, {@link #entries} and {@link #absorb} apply to a packed page.
 */
final class Page {
    static final int CAPACITY = 256;

    // A page leaves memory in one write, which must stay small however large the messages are.
    private static final int FULL_BYTES = 1 << 20;

    private static final int OWN_BYTES = 224;
    private static final Entry[] NO_ENTRIES = new Entry[0];

    final Line line;

    // Lower bounds: they are not raised when an entry goes.
    long firstId;
    int oldestSegment = Integer.MAX_VALUE;

    int size;
    int waiting;

    /** The memory that the messages took when they were added. */
    long addedBytes;

    // Owned by the cache.
    @Nullable
    Page older;

    @Nullable
    Page newer;

    boolean cached;
    int chargedBytes;

    private @Nullable Entry[] slots = NO_ENTRIES;
    private int start;
    private int finger;

    private @Nullable Pack packed;

    Page(Line line, long firstId) {
        this.line = line;
        this.firstId = firstId;
    }

    boolean isPacked() {
        return packed != null;
    }

    /** Null while it is open. */
    @Nullable
    Pack packed() {
        return packed;
    }

    boolean takesMore() {
        return packed == null && size < CAPACITY && addedBytes < FULL_BYTES;
    }

    Entry get(int index) {
        return requireNonNull(slots[start + index]);
    }

    /** The index of the first entry whose id is not below this one; the size if there is none. */
    int indexFrom(long id) {
        // Searches nearly always ask for the first entry, or for the one after the last answer.
        int guess = finger + 1 - start;
        int low = 0;
        int high = size;
        if (size == 0 || get(0).id >= id) {
            high = 0;
        } else if (guess > 0 && guess < size && get(guess).id >= id && get(guess - 1).id < id) {
            low = guess;
            high = guess;
        }
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (get(middle).id < id) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        finger = start + low;
        return low;
    }

    void insert(int index, Entry entry) {
        if (start + size == slots.length) {
            slots = Arrays.copyOfRange(slots, start, start + Math.max(4, 2 * size));
            start = 0;
        }
        if (index < size) {
            System.arraycopy(slots, start + index, slots, start + index + 1, size - index);
        }
        slots[start + index] = entry;
        size++;
        waiting += entry.isWaiting() ? 1 : 0;
        entry.page = this;
        summarize(entry);
    }

    void remove(Entry entry) {
        int index = indexFrom(entry.id);
        if (index > 0) {
            System.arraycopy(slots, start, slots, start + 1, index);
        }
        slots[start++] = null;
        size--;
        waiting -= entry.isWaiting() ? 1 : 0;
    }

    /** Lowers the bounds to cover the entry as it is now. */
    void summarize(Entry entry) {
        firstId = Math.min(firstId, entry.id);
        if (entry.position != Position.NONE) {
            oldestSegment = Math.min(oldestSegment, Position.segment(entry.position));
        }
        if ((entry.expiresAt | entry.notBefore) != 0) {
            line.backlog.schedule(this, entry.isWaiting() ? entry.expiresAt : 0, entry.notBefore);
        }
    }

    /** Makes the segment bound exact again. */
    void resummarize() {
        oldestSegment = Integer.MAX_VALUE;
        entries().forEach(this::summarize);
    }

    /** The memory that it takes if it is packed, else 0. */
    int packedBytes() {
        return packed == null ? 0 : OWN_BYTES + packed.bytes().length();
    }

    /** A snapshot. Those of a packed page are copies, which belong to no page. */
    List<Entry> entries() {
        if (packed != null) {
            return packed.entries();
        }
        Entry[] entries = new Entry[size];
        System.arraycopy(slots, start, entries, 0, size);
        return Arrays.asList(entries);
    }

    void unpack() {
        List<Entry> entries = entries();
        packed = null;
        slots = new Entry[size];
        size = 0;
        waiting = 0;
        entries.forEach(entry -> insert(size, entry));
    }

    /** Every entry must be packable and have let go of its message. */
    void pack() {
        List<Entry> entries = entries();
        slots = NO_ENTRIES;
        start = 0;
        packed = Pack.EMPTY;
        absorb(entries);
    }

    /** Adds later entries to a packed page without unpacking it. */
    void absorb(List<Entry> entries) {
        become(requireNonNull(packed).plus(entries));
        entries.forEach(entry -> entry.page = null);
    }

    /** Makes a page that has no open entries hold these. */
    void become(Pack pack) {
        packed = pack;
        size = pack.count();
        waiting = size;
        oldestSegment = pack.oldestSegment();
        line.backlog.schedule(this, pack.earliestExpiry(), pack.earliestEndOfDelay());
    }
}

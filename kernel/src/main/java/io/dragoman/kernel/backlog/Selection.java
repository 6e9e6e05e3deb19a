package io.dragoman.kernel.backlog;

import java.util.ArrayList;
import java.util.List;

/** Entries picked for one step of work, with limits that keep the step short. It always has room for the first. */
public final class Selection {
    private final List<Entry> entries = new ArrayList<>();
    private int entriesLeft;
    private long bytesLeft;

    Selection(int maxEntries, long maxBytes) {
        this.entriesLeft = maxEntries;
        this.bytesLeft = maxBytes;
    }

    /** Adds the entry, and says whether there is room for another. */
    public boolean add(Entry entry) {
        entries.add(entry);
        bytesLeft -= entry.parcel == null ? entry.size : entry.parcel.message.footprint();
        return count();
    }

    /** Counts an entry that was dealt with at once, and says whether there is room for another. */
    boolean count() {
        entriesLeft--;
        return !isFull();
    }

    boolean isFull() {
        return entriesLeft <= 0 || bytesLeft <= 0;
    }

    List<Entry> entries() {
        return entries;
    }
}

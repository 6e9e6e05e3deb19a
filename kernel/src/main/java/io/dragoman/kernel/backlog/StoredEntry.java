package io.dragoman.kernel.backlog;

/**
 * A durable {@link Entry} apart from where its message is stored, as it moves from one journal to another.
 *
 * @param backlog the number of the catalog item that it belongs to
 * @param id the message's number, which orders it in its backlog
 * @param lane its priority and what else sorts it; see {@link Lane}
 * @param flags those of {@link Entry}
 * @param holder the catalog number of the session or prepared branch that has it, or 0
 * @param sharedBody the same for entries whose message may be stored once; 0 if it is this entry's alone
 */
public record StoredEntry(
        long backlog,
        long id,
        int lane,
        int flags,
        int failures,
        long expiresAt,
        long notBefore,
        long holder,
        int ticket,
        long sendOrder,
        long label,
        long notice,
        long sharedBody) {
    private static final int OF_THE_STORE = Entry.OWNS_BODY | Entry.SHARED_BODY | EntryCodec.LAYOUT_FLAGS;

    /** Throws {@link IllegalArgumentException} for numbers that no entry can have. */
    public StoredEntry {
        if (backlog <= 0 || id <= 0 || (lane | flags | failures | ticket | holder) < 0 || flags >= Pack.HELD) {
            throw new IllegalArgumentException(
                    "an entry's backlog and id are positive, and its other numbers not negative");
        }
        if (Lane.importance(lane) >= Lane.IMPORTANCES) {
            throw new IllegalArgumentException("no entry has the lane " + lane);
        }
    }

    static StoredEntry of(long backlog, Entry entry) {
        return new StoredEntry(
                backlog,
                entry.id,
                entry.lane,
                entry.flags & ~OF_THE_STORE,
                entry.failures,
                entry.expiresAt,
                entry.notBefore,
                entry.holder,
                entry.ticket,
                entry.sendOrder,
                entry.marks.label(),
                entry.marks.notice(),
                // A record has more bytes than variants, so no two get one number.
                entry.has(Entry.SHARED_BODY) ? entry.position + entry.variant : 0);
    }

    /** As one that nobody holds, and whose expiry nobody is to hear of. */
    public StoredEntry released() {
        return unheld(0);
    }

    /** As one that nobody holds. */
    public StoredEntry unheld() {
        return unheld(notice);
    }

    private StoredEntry unheld(long keptNotice) {
        int left = flags & ~(Entry.EXACTLY_ONCE | Entry.RECEIVED);
        return new StoredEntry(
                backlog, id, lane, left, failures, expiresAt, notBefore, 0, 0, 0, label, keptNotice, sharedBody);
    }

    Entry toEntry() {
        Entry entry = new Entry(id, lane, (flags & ~OF_THE_STORE) | Entry.DURABLE);
        entry.set(Entry.SHARED_BODY, sharedBody != 0);
        entry.failures = failures;
        entry.expiresAt = expiresAt;
        entry.notBefore = notBefore;
        entry.holder = holder;
        entry.ticket = ticket;
        entry.sendOrder = sendOrder;
        entry.marks = new Marks(label, notice);
        return entry;
    }
}

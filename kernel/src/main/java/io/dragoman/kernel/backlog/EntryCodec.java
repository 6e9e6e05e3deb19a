package io.dragoman.kernel.backlog;

import io.dragoman.kernel.codec.ByteReader;
import io.dragoman.kernel.codec.ByteWriter;

/**
 * Writes a run of entries, for the journal and for a packed page alike. The id and position are differences from the
 * entry before, so a plain entry takes about seven bytes.
 *
 * <pre>
 * id  flags  [lane, variant]  position  size  [expires at, not before]  [failures, holder, ticket, send order]
 *     [label, notice]  [bytes saved by compression]
 * </pre>
 */
final class EntryCodec {
    private static final int UNUSUAL_PLACE = 1 << 3;
    private static final int TIMES = 1 << 5;
    private static final int PROGRESS = 1 << 6;
    private static final int MARKS = 1 << 12;
    private static final int COMPRESSED = 1 << 17;

    /** The flags that say what follows, and are no entry's own. */
    static final int LAYOUT_FLAGS = UNUSUAL_PLACE | TIMES | PROGRESS | MARKS | COMPRESSED;

    private long lastId;
    private long lastPosition;

    /** Goes on after an entry with this id and position; zeros start a run. */
    void continueFrom(long id, long position) {
        lastId = id;
        lastPosition = position;
    }

    void write(ByteWriter out, Entry entry) {
        int flags = entry.flags
                | (entry.lane != Lane.PLAIN || entry.variant != 0 ? UNUSUAL_PLACE : 0)
                | ((entry.expiresAt | entry.notBefore) != 0 ? TIMES : 0)
                | (entry.failures != 0 || entry.holder != 0 ? PROGRESS : 0)
                | (entry.marks.isEmpty() ? 0 : MARKS)
                | (entry.savedBytes == 0 ? 0 : COMPRESSED);
        writeId(out, entry.id);
        out.putNumber(flags);
        if ((flags & UNUSUAL_PLACE) != 0) {
            out.putNumber(entry.lane).putNumber(entry.variant);
        }
        out.putSigned(entry.position - lastPosition).putNumber(entry.size);
        lastPosition = entry.position;
        if ((flags & TIMES) != 0) {
            out.putNumber(entry.expiresAt).putNumber(entry.notBefore);
        }
        if ((flags & PROGRESS) != 0) {
            out.putNumber(entry.failures)
                    .putNumber(entry.holder)
                    .putNumber(entry.ticket)
                    .putNumber(entry.sendOrder);
        }
        if ((flags & MARKS) != 0) {
            out.putNumber(entry.marks.label()).putNumber(entry.marks.notice());
        }
        if ((flags & COMPRESSED) != 0) {
            out.putNumber(entry.savedBytes);
        }
    }

    Entry read(ByteReader in) {
        long id = readId(in);
        int flags = in.getInt();
        boolean unusual = (flags & UNUSUAL_PLACE) != 0;
        int lane = unusual ? in.getInt() : Lane.PLAIN;
        Entry entry = new Entry(id, lane, flags & ~LAYOUT_FLAGS);
        entry.variant = unusual ? in.getInt() : 0;
        lastPosition += in.getSigned();
        entry.position = lastPosition;
        entry.size = in.getInt();
        if ((flags & TIMES) != 0) {
            entry.expiresAt = in.getNumber();
            entry.notBefore = in.getNumber();
        }
        if ((flags & PROGRESS) != 0) {
            entry.failures = in.getInt();
            entry.holder = in.getNumber();
            entry.ticket = in.getInt();
            entry.sendOrder = in.getNumber();
        }
        if ((flags & MARKS) != 0) {
            entry.marks = new Marks(in.getNumber(), in.getNumber());
        }
        entry.savedBytes = (flags & COMPRESSED) == 0 ? 0 : in.getInt();
        return entry;
    }

    void writeId(ByteWriter out, long id) {
        out.putSigned(id - lastId);
        lastId = id;
    }

    long readId(ByteReader in) {
        lastId += in.getSigned();
        return lastId;
    }
}

package io.dragoman.kernel.backlog;

import io.dragoman.kernel.codec.ByteReader;
import io.dragoman.kernel.codec.ByteWriter;
import io.dragoman.kernel.journal.Journal;
import io.dragoman.kernel.journal.Position;
import java.util.function.LongFunction;

/**
 * Writes the changes to durable entries into the journal's open batch, and replays them.
 *
 * <pre>
 * backlog number  0         entry    the entry is new, or replaces the one with its id
 * backlog number  1                  all entries so far are removed
 * backlog number  lane + 2  id       the entry is removed
 * </pre>
 */
final class EntryLog {
    private static final int PUT = 0;
    private static final int CLEAR = 1;
    private static final int REMOVE = 2;

    private final Journal journal;
    private final EntryCodec codec = new EntryCodec();

    EntryLog(Journal journal) {
        this.journal = journal;
    }

    void put(long backlog, Entry entry) {
        codec.write(begin(backlog, entry.position).putNumber(PUT), entry);
    }

    void clear(long backlog) {
        begin(backlog, Position.NONE).putNumber(CLEAR);
    }

    void remove(long backlog, Entry entry) {
        codec.writeId(begin(backlog, entry.position).putNumber((long) entry.lane + REMOVE), entry.id);
    }

    /** Applies one batch's changes, and returns the highest id among them. */
    static long replay(ByteReader changes, LongFunction<Backlog> backlogs) {
        EntryCodec codec = new EntryCodec();
        long highestId = 0;
        while (changes.hasMore()) {
            Backlog backlog = backlogs.apply(changes.getNumber());
            int kind = changes.getInt();
            if (kind == PUT) {
                Entry entry = codec.read(changes);
                highestId = Math.max(highestId, entry.id);
                backlog.replayPut(entry);
            } else if (kind == CLEAR) {
                backlog.dropWaiting();
            } else {
                long id = codec.readId(changes);
                highestId = Math.max(highestId, id);
                backlog.replayRemove(kind - REMOVE, id);
            }
        }
        return highestId;
    }

    private ByteWriter begin(long backlog, long position) {
        ByteWriter out = journal.entryChanges(position);
        if (out.size() == 0) {
            codec.continueFrom(0, 0);
        }
        return out.putNumber(backlog);
    }
}

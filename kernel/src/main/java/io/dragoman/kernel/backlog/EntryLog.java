package io.dragoman.kernel.backlog;

import io.dragoman.kernel.codec.ByteReader;
import io.dragoman.kernel.codec.ByteWriter;
import io.dragoman.kernel.journal.Journal;
import java.util.function.LongFunction;

/**
 * Writes the changes to durable entries into the journal's open batch, and replays them.
 *
 * <pre>
 * backlog number  0         entry    the entry is new, or replaces the one with its id
 * backlog number  lane + 1  id       the entry is removed
 * </pre>
 */
final class EntryLog {
    private static final int PUT = 0;

    private final Journal journal;
    private final EntryCodec codec = new EntryCodec();

    EntryLog(Journal journal) {
        this.journal = journal;
    }

    void put(long backlog, Entry entry) {
        codec.write(begin(backlog).putNumber(PUT), entry);
    }

    void remove(long backlog, Entry entry) {
        codec.writeId(begin(backlog).putNumber(entry.lane + 1L), entry.id);
    }

    /** Applies one batch's changes, and returns the highest id among them. */
    static long replay(ByteReader changes, LongFunction<Backlog> backlogs) {
        EntryCodec codec = new EntryCodec();
        long highestId = 0;
        while (changes.hasMore()) {
            Backlog backlog = backlogs.apply(changes.getNumber());
            int kind = changes.getInt();
            long id;
            if (kind == PUT) {
                Entry entry = codec.read(changes);
                id = entry.id;
                backlog.replayPut(entry);
            } else {
                id = codec.readId(changes);
                backlog.replayRemove(kind - 1, id);
            }
            highestId = Math.max(highestId, id);
        }
        return highestId;
    }

    private ByteWriter begin(long backlog) {
        ByteWriter out = journal.entryChanges();
        if (out.size() == 0) {
            codec.continueFrom(0, 0);
        }
        return out.putNumber(backlog);
    }
}

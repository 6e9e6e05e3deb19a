package io.dragoman.kernel.backlog;

import io.dragoman.kernel.codec.ByteReader;
import io.dragoman.kernel.journal.Snapshot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.Predicate;

/**
 * The durable entries of all backlogs, for a checkpoint. Most go as the packed pages that they are in, so that neither
 * taking nor restoring one looks at each entry.
 *
 * <pre>
 * 0  the last message number
 * 1  backlog number  lane  {@link Pack}      in order
 * 2  backlog number  entry                  after all packs: one that is held, or is in another backlog after a restart
 * </pre>
 */
final class BacklogsSnapshot implements Snapshot {
    private static final int LAST_ID = 0;
    private static final int PACK = 1;
    private static final int LOOSE = 2;

    private final List<Piece> pieces = new ArrayList<>();
    private final long lastId;
    private final long orphanBacklog;

    /** Takes it, on the kernel's thread. */
    BacklogsSnapshot(Collection<Backlog> backlogs, long lastId, long orphanBacklog) {
        this.lastId = lastId;
        this.orphanBacklog = orphanBacklog;
        for (Backlog backlog : backlogs) {
            for (Line line : backlog.lines) {
                for (Page page : line.pages()) {
                    Pack pack = page.packed();
                    add(backlog, line, pack == null ? packOf(page.entries(), entry -> entry.has(Entry.DURABLE)) : pack);
                }
            }
        }
    }

    /** Applies one chunk, and returns the last message number if it holds that, else 0. */
    static long restore(ByteReader chunk, LongFunction<Backlog> backlogs) {
        long lastId = 0;
        while (chunk.hasMore()) {
            switch (chunk.getByte()) {
                case LAST_ID -> lastId = chunk.getNumber();
                case PACK -> backlogs.apply(chunk.getNumber()).restore(chunk.getInt(), Pack.recover(chunk));
                default -> backlogs.apply(chunk.getNumber()).replayPut(new EntryCodec().read(chunk));
            }
        }
        return lastId;
    }

    @Override
    public void writeTo(Chunks chunks) throws IOException {
        chunks.next().putByte(LAST_ID).putNumber(lastId);
        for (Piece piece : pieces) {
            Pack pack = piece.pack.allHave(Entry.DURABLE) && !piece.hasLooseEntries()
                    ? piece.pack
                    : packOf(piece.pack.entries(), entry -> entry.has(Entry.DURABLE) && !isLoose(entry));
            if (pack.count() > 0) {
                pack.write(chunks.next().putByte(PACK).putNumber(piece.backlog).putNumber(piece.lane));
            }
        }
        for (Piece piece : pieces) {
            for (Entry entry : piece.hasLooseEntries() ? piece.pack.entries() : List.<Entry>of()) {
                if (entry.has(Entry.DURABLE) && isLoose(entry)) {
                    long backlog = entry.has(Entry.BEQUEATHED) ? orphanBacklog : piece.backlog;
                    new EntryCodec().write(chunks.next().putByte(LOOSE).putNumber(backlog), entry);
                }
            }
        }
    }

    private void add(Backlog backlog, Line line, Pack pack) {
        if (!pack.noneHas(Entry.DURABLE)) {
            pieces.add(new Piece(backlog.number(), line.lane, pack));
        }
    }

    private static boolean isLoose(Entry entry) {
        return entry.holder != 0 || entry.has(Entry.BEQUEATHED);
    }

    private static Pack packOf(List<Entry> entries, Predicate<Entry> wanted) {
        List<Entry> chosen = new ArrayList<>(entries);
        chosen.removeIf(wanted.negate());
        return chosen.isEmpty() ? Pack.EMPTY : Pack.EMPTY.plus(chosen);
    }

    private record Piece(long backlog, int lane, Pack pack) {
        boolean hasLooseEntries() {
            return !pack.noneHas(Pack.HELD | Entry.BEQUEATHED);
        }
    }
}

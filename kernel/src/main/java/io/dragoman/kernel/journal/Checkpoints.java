package io.dragoman.kernel.journal;

import io.dragoman.api.store.Store;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides when a {@link CheckpointFile} is worth writing, and keeps the newest. It is called on the kernel's thread, and
 * does its work on the keeper's.
 */
final class Checkpoints {
    private static final Logger LOG = LoggerFactory.getLogger(Checkpoints.class);
    // With fewer, the log is short enough to be replayed.
    private static final int MIN_SEALED_SEGMENTS = 2;
    // One is due when the changes since the last are this fraction of its size, and of a segment's. So writing them
    // costs a fixed amount for each change, and a start replays a fixed share of what it restores.
    private static final int SHARE_OF_LAST = 8;
    private static final int SHARE_OF_SEGMENT = 16;

    private final Segments segments;
    private final DiskQueue keeper;
    private final int segmentBytes;
    private long changeBytes;
    private int lastSegment;
    private volatile boolean writing;
    private volatile long fileBytes;

    // Confined to the keeper's thread, once the journal has started.
    private int kept;

    Checkpoints(Segments segments, DiskQueue keeper, int segmentBytes) {
        this.segments = segments;
        this.keeper = keeper;
        this.segmentBytes = segmentBytes;
    }

    /** Restores the newest that is intact, if any. */
    CheckpointFile.@Nullable Restored restore(Catalog catalog, Replica backlogs) throws IOException {
        List<Integer> numbers = Segments.numbers(store(), CheckpointFile.SUFFIX);
        for (int i = numbers.size() - 1; i >= 0; i--) {
            SegmentHeader segment = segments.header(numbers.get(i));
            CheckpointFile file = segment == null ? null : new CheckpointFile(segments, segment);
            Damage damage = file == null ? null : file.check();
            if (damage != null) {
                LOG.warn("{}. The start takes longer without that checkpoint, and nothing is lost", damage);
            } else if (file != null) {
                CheckpointFile.Restored restored = file.restore(catalog, backlogs);
                kept = numbers.get(i);
                fileBytes = restored.fileBytes();
                return restored;
            }
        }
        return null;
    }

    /** Deletes all but the one that is in use. */
    void deleteOthers() throws IOException {
        for (int number : Segments.numbers(store(), CheckpointFile.SUFFIX)) {
            if (number != kept) {
                store().delete(Segments.name(number, CheckpointFile.SUFFIX));
            }
        }
    }

    long fileBytes() {
        return fileBytes;
    }

    /** Counts changes that a start would have to replay. */
    void count(int bytes) {
        changeBytes += bytes;
    }

    boolean isDue(Ledger ledger) {
        return changeBytes >= segmentBytes / SHARE_OF_SEGMENT
                && changeBytes >= fileBytes / SHARE_OF_LAST
                && ledger.sealedCount() >= MIN_SEALED_SEGMENTS
                && ledger.active() != lastSegment
                && !writing;
    }

    /** Returns the task that writes one. Run it once all up to the mark, and a batch after that, is synced. */
    Runnable begin(Mark mark, int oldestNeeded, Snapshot catalog, Snapshot backlogs) {
        changeBytes = 0;
        lastSegment = mark.segment();
        writing = true;
        return () -> keeper.add(() -> write(mark, oldestNeeded, catalog, backlogs));
    }

    /** Hears, on the keeper's thread, that a segment has gone and so many sealed ones are left. */
    void retired(int segment, int sealedLeft) throws IOException {
        if (kept != 0 && (segment == kept || sealedLeft < MIN_SEALED_SEGMENTS)) {
            store().delete(Segments.name(kept, CheckpointFile.SUFFIX));
            kept = 0;
            fileBytes = 0;
        }
    }

    // It is never tried again: nothing depends on it, and its key is for one use.
    private void write(Mark mark, int oldestNeeded, Snapshot catalog, Snapshot backlogs) {
        try {
            SegmentHeader segment = segments.header(mark.segment());
            try {
                if (segment != null) {
                    fileBytes = new CheckpointFile(segments, segment).write(mark, oldestNeeded, catalog, backlogs);
                    kept = mark.segment();
                }
            } finally {
                deleteOthers();
            }
        } catch (IOException e) {
            LOG.warn("Cannot write a checkpoint, so the next start may take longer: {}", e.getMessage());
        } finally {
            writing = false;
        }
    }

    private Store store() {
        return segments.volumes().main();
    }
}

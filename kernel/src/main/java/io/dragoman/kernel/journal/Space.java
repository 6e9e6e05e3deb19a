package io.dragoman.kernel.journal;

import io.dragoman.kernel.time.Timers;
import java.io.IOException;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Watches how much room a journal has left, under its maximum size and on its disks. Confined to the kernel's thread.
 *
 * <p>It is full while there is still room for what empties it: settlements, and survivors that are copied forward.
 */
public final class Space {
    private static final Logger LOG = LoggerFactory.getLogger(Space.class);
    private static final long POLL_MILLIS = 1000;
    private static final long REPORT_MILLIS = 60_000;
    private static final int MIN_FREE_SEGMENTS = 2;
    private static final int SHORTEST_SEGMENT_SHARE = 16;

    private final Volumes volumes;
    private final Ledger ledger;
    private final Checkpoints checkpoints;
    private final long segmentBytes;
    private final long maxBytes;
    private final Timers timers;
    private final Consumer<DiskQueue.Job> reader;
    private final Executor kernel;

    private Runnable onRoom = () -> {};
    private long activeBytes;
    private long freeBytes = Long.MAX_VALUE;
    private long writtenSincePoll;
    private long reportedAt;
    private boolean pollScheduled;
    private boolean polling;
    private boolean tight;
    private boolean full;

    // While it is full: the segment up to which all is being compacted, and the waste that an earlier such pass left.
    private int passEnd;
    private long stubbornBytes;

    Space(
            Volumes volumes,
            JournalSettings settings,
            Ledger ledger,
            Checkpoints checkpoints,
            Timers timers,
            Consumer<DiskQueue.Job> reader,
            Executor kernel) {
        this.volumes = volumes;
        this.ledger = ledger;
        this.checkpoints = checkpoints;
        this.timers = timers;
        this.reader = reader;
        this.kernel = kernel;
        int volumeCount = volumes.names().size();
        segmentBytes = settings.segmentBytesFor(volumeCount);
        maxBytes = settings.maxBytes() - reservedSegments(volumeCount) * segmentBytes;
    }

    /** A spare and the rest of the active segment in each volume, and one more for compaction. */
    static int reservedSegments(int volumeCount) {
        return 2 * volumeCount + 1;
    }

    /** Whether producers are to be held back. */
    public boolean isFull() {
        return full;
    }

    /** Whether it is so near to full that what may be discarded should be. */
    public boolean isTight() {
        return tight;
    }

    /** What the segments and the checkpoint hold. Spare files come on top. */
    public long usedBytes() {
        return ledger.retiringBytes() + ledger.sealedBytes() + activeBytes + checkpoints.fileBytes();
    }

    /** Runs the task when it stops being full, and every second while it is. */
    public void whenThereMayBeRoom(Runnable task) {
        onRoom = task;
    }

    /** Whether the oldest segment's survivors are worth copying forward now. */
    public boolean wantsCompaction() {
        long survivors = ledger.liveBytesOfOldest();
        boolean mayNotFit = survivors > freeBytes - writtenSincePoll && survivors > segmentBytes / 2;
        // The room for compaction is one segment, so in a full store the one before must have gone.
        if (mayNotFit || (full && ledger.retiringBytes() > 0)) {
            return false;
        }
        long waste = ledger.sealedBytes() - ledger.liveBytes();
        if (passEnd != 0 && ledger.oldest() >= passEnd) {
            passEnd = 0;
            stubbornBytes = waste;
        } else if (full && passEnd == 0 && waste > stubbornBytes + Math.max(segmentBytes, ledger.sealedBytes() / 16)) {
            passEnd = ledger.active();
        }
        return passEnd != 0 || waste > ledger.liveBytes();
    }

    /** Whether the active segment should end early: it is mostly waste, and only a sealed one can be freed. */
    boolean wantsNewSegment() {
        return full && activeBytes >= segmentBytes / SHORTEST_SEGMENT_SHARE && activeBytes > 2 * ledger.liveBytes();
    }

    /** Asks the stores, on the calling thread. */
    void start() throws IOException {
        freeBytes = leastFreeBytes();
        review();
    }

    /** Hears that a batch of this size has left the active segment with so many bytes. */
    void wrote(long bytes, long newActiveBytes) {
        activeBytes = newActiveBytes;
        writtenSincePoll += bytes;
        review();
        if (writtenSincePoll >= segmentBytes) {
            poll();
        }
        pollSoon();
    }

    /** Hears that a segment's files have gone. */
    void poll() {
        if (!polling) {
            polling = true;
            long writtenBefore = writtenSincePoll;
            reader.accept(() -> {
                long found = leastFreeBytes();
                kernel.execute(() -> polled(found, writtenBefore));
            });
        }
    }

    private void polled(long found, long writtenBefore) {
        polling = false;
        freeBytes = found;
        writtenSincePoll -= writtenBefore;
        review();
        if (full) {
            onRoom.run();
        }
    }

    private void pollSoon() {
        if (!pollScheduled) {
            pollScheduled = true;
            timers.after(POLL_MILLIS, () -> {
                pollScheduled = false;
                poll();
            });
        }
    }

    private long leastFreeBytes() throws IOException {
        long least = Long.MAX_VALUE;
        for (String name : volumes.names()) {
            least = Math.min(least, volumes.named(name).freeBytes());
        }
        return least;
    }

    private void review() {
        // A new checkpoint is written before the old one goes.
        long underMaximum = maxBytes - usedBytes() - checkpoints.fileBytes();
        long onDisk = freeBytes - writtenSincePoll - MIN_FREE_SEGMENTS * segmentBytes;
        boolean wasFull = full;
        full = underMaximum <= 0 || onDisk <= 0;
        tight = underMaximum <= maxBytes / 4 || onDisk <= MIN_FREE_SEGMENTS * segmentBytes;
        if (tight) {
            pollSoon();
        }
        if (full && !wasFull) {
            report(
                    underMaximum <= 0
                            ? "has reached [store] max_size"
                            : "has only " + freeBytes + " bytes of disk left");
        } else if (wasFull && !full) {
            passEnd = 0;
            stubbornBytes = 0;
            onRoom.run();
        }
    }

    // Under load it is full again with every segment.
    private void report(String cause) {
        if (timers.now() - reportedAt >= REPORT_MILLIS) {
            reportedAt = timers.now();
            LOG.warn("The store {}, so producers wait whenever consumers have not made room", cause);
        }
    }
}

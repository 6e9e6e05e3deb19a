package io.dragoman.kernel.journal;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/**
 * Counts the bytes of each segment that are still needed. Confined to the kernel's thread.
 *
 * <p>Segments go oldest first and never from the middle, because a later one may hold the removal of something that an
 * earlier one still shows. The log is thus always a whole suffix of history, and replays with no other help.
 */
public final class Ledger {
    private final List<Segment> segments = new ArrayList<>();
    private final Queue<Segment> retiring = new ArrayDeque<>();
    private int oldest;
    private long liveBytes;
    private long sealedBytes;
    private long retiringBytes;

    Ledger() {}

    void startAt(int oldestSegment) {
        oldest = oldestSegment;
        segments.add(new Segment());
    }

    /** Keeps the segment of this position until as many bytes have been dropped. */
    public void hold(long position, long bytes) {
        int index = Position.segment(position) - oldest;
        // A replay meets entries whose segments have gone, and later their removal.
        if (index >= 0) {
            segments.get(index).liveBytes += bytes;
            liveBytes += bytes;
        }
    }

    public void drop(long position, long bytes) {
        hold(position, -bytes);
    }

    /** Whether what was written at this position can still be held and read. */
    public boolean covers(long position) {
        return Position.segment(position) >= oldest;
    }

    public int oldest() {
        return oldest;
    }

    /** How many segments are no longer written to. */
    public int sealedCount() {
        return segments.size() - 1;
    }

    public long liveBytes() {
        return liveBytes;
    }

    long liveBytesOfOldest() {
        return segments.get(0).liveBytes;
    }

    long sealedBytes() {
        return sealedBytes;
    }

    /** What the segments take that are no longer needed, but whose files have yet to go. */
    long retiringBytes() {
        return retiringBytes;
    }

    int active() {
        return oldest + sealedCount();
    }

    /** Ends the active segment, whose files have this size, and starts the next. */
    void seal(long fileBytes) {
        segments.get(sealedCount()).fileBytes = fileBytes;
        sealedBytes += fileBytes;
        segments.add(new Segment());
    }

    /** Forgets sealed segments from the oldest on, as long as nothing in them is needed. */
    void removeEmptyOldest() {
        while (sealedCount() > 0 && segments.get(0).liveBytes == 0) {
            Segment emptied = segments.remove(0);
            sealedBytes -= emptied.fileBytes;
            retiringBytes += emptied.fileBytes;
            retiring.add(emptied);
            oldest++;
        }
    }

    /** Hears that the files of the oldest of those have gone. */
    void retired() {
        retiringBytes -= retiring.remove().fileBytes;
    }

    private static final class Segment {
        long liveBytes;
        long fileBytes;
    }
}

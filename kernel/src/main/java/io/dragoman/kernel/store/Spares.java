package io.dragoman.kernel.store;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one file ready to be the next segment: a retired one, or one filled with zeros in the background. A small sync
 * into space that was written before is over twice as fast as one that grows the file. The spare is also the room that
 * lets consumers go on when something else has filled the disk. It may be called from several threads.
 */
final class Spares {
    private static final Logger LOG = LoggerFactory.getLogger(Spares.class);
    private static final String PREFIX = "spare-";
    // Small enough that a sync of the journal never waits long behind one of these.
    private static final int ZEROS_BYTES = 1 << 20;
    // No spare is made from the last of the disk.
    private static final int MIN_FREE_SEGMENTS = 3;

    private final Disk disk;
    private final int segmentBytes;
    private final Executor preparer;

    // Guarded by this.
    private boolean stopped;
    private @Nullable String ready;
    private long lastNumber;
    private boolean preparing;
    private boolean recycling;

    Spares(Disk disk, int segmentBytes, Executor preparer) {
        this.disk = disk;
        this.segmentBytes = segmentBytes;
        this.preparer = preparer;
    }

    /** Takes over a spare of an earlier run, and deletes that run's other unnamed files. */
    synchronized void adopt() throws IOException {
        for (String name : disk.list()) {
            if (name.matches(PREFIX + "\\d{1,18}")) {
                lastNumber = Math.max(lastNumber, Long.parseLong(name.substring(PREFIX.length())));
                if (ready == null && hasRightSize(name)) {
                    ready = name;
                } else if (!name.equals(ready)) {
                    disk.delete(name);
                }
            }
        }
    }

    /** A name for a file that is to get its real one when it is ready. */
    synchronized String newName() {
        return PREFIX + ++lastNumber;
    }

    synchronized boolean hasOne() {
        return ready != null;
    }

    /**
     * Gives up the spare, if there is one.
     *
     * @param evenIfZerosMustFollow false to do so only while retired segments take its place
     */
    synchronized @Nullable String take(boolean evenIfZerosMustFollow) {
        String taken = evenIfZerosMustFollow || recycling ? ready : null;
        ready = taken == null ? ready : null;
        recycling = false;
        return taken;
    }

    /** Removes a segment by keeping or deleting its file. That is durable on return. */
    void retire(String segment) throws IOException {
        String name = hasRightSize(segment) ? newName() : null;
        if (name == null) {
            disk.delete(segment);
        } else {
            disk.rename(segment, name);
        }
        // It must be gone for good before its file is written to.
        disk.syncNames();
        if (name != null) {
            offer(name, true);
        }
    }

    /** Starts to make a spare, unless there is one. */
    synchronized void prepare() {
        if (ready == null && !preparing && !stopped && segmentBytes > 0) {
            preparing = true;
            preparer.execute(this::fill);
        }
    }

    /** Abandons the spare that is being made. */
    synchronized void stop() {
        stopped = true;
    }

    private boolean hasRightSize(String name) throws IOException {
        try (Disk.File file = disk.open(name)) {
            // One that falls a little short shared its segment with a journal that is hardly used.
            return file.size() >= segmentBytes - segmentBytes / 16 && file.size() <= segmentBytes + segmentBytes / 2L;
        }
    }

    private void offer(String name, boolean recycled) throws IOException {
        synchronized (this) {
            recycling |= recycled;
            if (ready == null) {
                ready = name;
                return;
            }
        }
        disk.delete(name);
    }

    private void fill() {
        String name = newName();
        try {
            boolean filled = false;
            try (Disk.File file = disk.create(name)) {
                filled = disk.freeBytes() >= (long) MIN_FREE_SEGMENTS * segmentBytes && fillWithZeros(file);
            } finally {
                if (!filled) {
                    disk.delete(name);
                }
            }
            if (filled) {
                offer(name, false);
            }
        } catch (IOException e) {
            LOG.warn("Cannot prepare {}, so the next segment will be slower: {}", disk.describe(name), e.getMessage());
        } finally {
            synchronized (this) {
                preparing = false;
            }
        }
    }

    private boolean fillWithZeros(Disk.File file) throws IOException {
        ByteBuffer zeros = ByteBuffer.allocate(Math.min(ZEROS_BYTES, segmentBytes));
        for (int offset = 0; offset < segmentBytes; offset += zeros.capacity()) {
            if (isNoLongerWanted()) {
                return false;
            }
            file.write(zeros.clear().limit(Math.min(zeros.capacity(), segmentBytes - offset)), offset);
            file.sync();
        }
        return true;
    }

    private synchronized boolean isNoLongerWanted() {
        return stopped || ready != null;
    }
}

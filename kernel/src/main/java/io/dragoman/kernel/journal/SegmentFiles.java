package io.dragoman.kernel.journal;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Names, creates and retires the segment files. It may be called from several threads.
 *
 * <p>A sync into space that was written before is over twice as fast as one that grows the file, so a new segment is a
 * spare where there is one: a retired segment, or a file filled with zeros in the background.
 */
final class SegmentFiles {
    private static final Logger LOG = LoggerFactory.getLogger(SegmentFiles.class);
    private static final String SEGMENT_SUFFIX = ".journal";
    private static final String SPARE_PREFIX = "spare-";
    private static final int MAX_SPARES = 2;

    // Small enough that a sync of the journal never waits long behind one of these.
    private static final int ZEROS_BYTES = 1 << 20;

    private final Disk disk;
    private final int segmentBytes;
    private final Executor preparer;
    private final Queue<String> spares = new ConcurrentLinkedQueue<>();
    private final AtomicLong lastSpareNumber = new AtomicLong();
    private final AtomicBoolean preparing = new AtomicBoolean();
    private volatile boolean stopped;

    SegmentFiles(Disk disk, int segmentBytes, Executor preparer) {
        this.disk = disk;
        this.segmentBytes = segmentBytes;
        this.preparer = preparer;
    }

    /** The numbers of the segments on disk, in order. */
    List<Integer> numbers() throws IOException {
        return disk.list().stream()
                .filter(name -> name.matches("[01]\\d{9}\\" + SEGMENT_SUFFIX))
                .map(name -> Integer.valueOf(name.substring(0, name.length() - SEGMENT_SUFFIX.length())))
                .sorted()
                .toList();
    }

    Disk.File open(int number) throws IOException {
        return disk.open(name(number));
    }

    String describe(int number) {
        return disk.describe(name(number));
    }

    /** Takes over the spares of an earlier run, and says whether there is one. */
    boolean adoptSpares() throws IOException {
        // A segment that the last run was retiring must be gone for good before its file is written to.
        disk.syncNames();
        for (String name : disk.list().stream().sorted().toList()) {
            if (name.matches(SPARE_PREFIX + "\\d{1,18}")) {
                lastSpareNumber.accumulateAndGet(Long.parseLong(name.substring(SPARE_PREFIX.length())), Math::max);
                if (isWantedAsSpare(name)) {
                    spares.add(name);
                } else {
                    disk.delete(name);
                }
            }
        }
        return !spares.isEmpty();
    }

    /** Makes a segment that holds only its header, durably. */
    Disk.File create(SegmentHeader header) throws IOException {
        String spare = spares.poll();
        String source = spare == null ? newSpareName() : spare;
        try (Disk.File file = spare == null ? disk.create(source) : disk.open(source)) {
            file.write(header.encode(), 0);
            file.sync();
        }
        disk.rename(source, name(header.number()));
        disk.syncNames();
        if (spares.isEmpty() && !stopped && preparing.compareAndSet(false, true)) {
            preparer.execute(this::prepareSpare);
        }
        return open(header.number());
    }

    /** Removes the oldest segment. That is durable on return, so a crash never leaves a gap in the log. */
    void retire(int number) throws IOException {
        if (isWantedAsSpare(name(number))) {
            String spare = newSpareName();
            disk.rename(name(number), spare);
            disk.syncNames();
            spares.add(spare);
        } else {
            disk.delete(name(number));
            disk.syncNames();
        }
    }

    /** Abandons the spare that is being prepared. */
    void stop() {
        stopped = true;
    }

    private boolean isWantedAsSpare(String name) throws IOException {
        try (Disk.File file = disk.open(name)) {
            return spares.size() < MAX_SPARES && file.size() >= segmentBytes && file.size() <= 2L * segmentBytes;
        }
    }

    private void prepareSpare() {
        String name = newSpareName();
        try {
            boolean filled = false;
            try (Disk.File file = disk.create(name)) {
                filled = fillWithZeros(file);
            } finally {
                if (!filled) {
                    disk.delete(name);
                }
            }
            if (filled) {
                spares.add(name);
            }
        } catch (IOException e) {
            LOG.warn("Cannot prepare {}, so the next segment will be slower: {}", disk.describe(name), e.getMessage());
        } finally {
            preparing.set(false);
        }
    }

    private boolean fillWithZeros(Disk.File file) throws IOException {
        ByteBuffer zeros = ByteBuffer.allocate(Math.min(ZEROS_BYTES, segmentBytes));
        for (int offset = 0; offset < segmentBytes; offset += zeros.capacity()) {
            if (stopped) {
                return false;
            }
            file.write(zeros.clear().limit(Math.min(zeros.capacity(), segmentBytes - offset)), offset);
            file.sync();
        }
        return true;
    }

    private String newSpareName() {
        return SPARE_PREFIX + lastSpareNumber.incrementAndGet();
    }

    private static String name(int number) {
        String digits = Integer.toString(number);
        return "0".repeat(10 - digits.length()) + digits + SEGMENT_SUFFIX;
    }
}

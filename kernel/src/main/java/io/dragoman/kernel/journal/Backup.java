package io.dragoman.kernel.journal;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.store.Store;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.List;

/**
 * Copies a journal that a broker may be writing, with no help from that broker. The log is never rewritten, so any run
 * of segments from the oldest up to a whole batch is a state that the broker has been in.
 */
public final class Backup {
    private static final int BLOCK_BYTES = 1 << 20;
    private static final int MAX_ATTEMPTS = 100;

    private final Segments source;
    private final Volumes target;
    private final Progress progress;
    private int oldestNeeded = 1;

    private Backup(Segments source, Volumes target, Progress progress) {
        this.source = source;
        this.target = target;
        this.progress = progress;
    }

    /**
     * Copies all that had been confirmed when it was called, and checks each message on the way.
     *
     * @param target empty, with volumes of the same names. It holds no backup unless this returns
     */
    public static void make(Volumes source, JournalSettings settings, Volumes target, Progress progress)
            throws IOException {
        if (!Segments.numbers(target.main()).isEmpty()) {
            throw new StoreException(target.main().describe("") + " is not empty");
        }
        Backup backup = new Backup(new Segments(source, settings.key()), target, progress);
        for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
            if (backup.tryOnce()) {
                return;
            }
        }
        throw new StoreException("the broker frees the segments of "
                + source.main().describe("") + " faster than they can be copied. Try again when it has less to do");
    }

    /** Copies a range of one file into another, and syncs that. */
    static void copy(Store.Reader from, int start, int end, Store.Writer to, int targetStart) throws IOException {
        ByteBuffer block = ByteBuffer.allocate(Math.min(BLOCK_BYTES, end - start));
        for (int offset = start; offset < end; offset += block.capacity()) {
            from.read(block.clear().limit(Math.min(block.capacity(), end - offset)), offset);
            to.write(block.flip(), (long) targetStart + offset - start);
        }
        to.sync();
    }

    /** Gives up if a segment is retired first. Its survivors are then in later ones, which the next attempt lists. */
    private boolean tryOnce() throws IOException {
        List<Integer> numbers = Segments.numbers(source.volumes().main());
        if (numbers.isEmpty()) {
            return true;
        }
        int first = numbers.get(0);
        int last = numbers.get(numbers.size() - 1);
        new Segments(target, null).retireAllBefore(first);
        for (int number = first; number <= last; number++) {
            progress.reached((long) number - first, last + 1L - first);
            try {
                copy(number, number == last);
            } catch (StoreException | NoSuchFileException e) {
                if (!isRetired(number)) {
                    throw e;
                }
            }
            // Once retired, its file may have been written over.
            if (isRetired(number)) {
                return false;
            }
        }
        if (oldestNeeded < first) {
            throw Damage.missing(source.volumes().main().describe(Segments.name(first - 1)))
                    .refusal();
        }
        progress.reached(last + 1L - first, last + 1L - first);
        return true;
    }

    private boolean isRetired(int number) throws IOException {
        return Segments.numbers(source.volumes().main()).stream().allMatch(each -> each > number);
    }

    private void copy(int number, boolean mayBeGrowing) throws IOException {
        SegmentHeader segment = readHeader(number);
        Mark start = Mark.startOf(segment);
        Mark end = mayBeGrowing
                ? checkSoFar(segment)
                : check(segment, start, readHeader(number + 1).previousBatches());
        for (int volume = 0; volume < segment.volumes().size(); volume++) {
            Store store = target.named(segment.volumes().get(volume));
            try (Store.Reader from = source.open(segment, volume);
                    Store.Writer to = store.create(Segments.name(number), segment.encode(volume))) {
                int offset = start.offsets().get(volume);
                copy(from, offset, end.offsets().get(volume), to, offset);
            }
        }
    }

    /** Only a fresh look tells a damaged batch from one that was being written. */
    private Mark checkSoFar(SegmentHeader segment) throws IOException {
        try (SegmentScanner scanner = scanner(segment, Mark.startOf(segment))) {
            int batches = scanner.scanSoFar();
            return check(segment, scanner.mark(), batches);
        }
    }

    /** Reads on until the segment has had so many batches, and returns where they end. */
    private Mark check(SegmentHeader segment, Mark start, int batches) throws IOException {
        try (SegmentScanner scanner = scanner(segment, start)) {
            scanner.scan(batches, true);
            return scanner.mark();
        }
    }

    private SegmentScanner scanner(SegmentHeader segment, Mark start) throws IOException {
        return new SegmentScanner(
                source, segment, start, changes -> oldestNeeded = changes.getFixedInt(), Damage.REFUSE);
    }

    private SegmentHeader readHeader(int number) throws IOException {
        SegmentHeader header = requireNonNull(Inventory.readMain(source, number, Damage.REFUSE));
        source.admit(header);
        return header;
    }
}

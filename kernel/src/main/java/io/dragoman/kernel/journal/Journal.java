package io.dragoman.kernel.journal;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Message;
import io.dragoman.kernel.codec.ByteReader;
import io.dragoman.kernel.codec.ByteWriter;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The log, as the kernel's thread sees it. Writes gather in an open batch, and {@link #commit} makes them one atomic
 * write. No call waits for the disk, except those that open and close it.
 *
 * <p>Each run writes to a new segment, so no place in the log is ever written twice and a torn tail needs no repair:
 * the new segment's header says where the old one ends.
 */
public final class Journal {
    // A first segment that has no spare to start from is slow to sync, so it is kept short.
    private static final int UNPREPARED_SEGMENT_BYTES = 1 << 20;
    private static final int MAX_REUSED_BATCHES = 4;

    private final Disk disk;
    private final int segmentBytes;
    private final JournalThreads threads;
    private final Executor kernel;
    private final Consumer<Throwable> onFailure;
    private final SegmentFiles files;
    private final BodyReader reader;
    private final Ledger ledger = new Ledger();
    private final Catalog catalog;
    private final Deque<Batch> unsynced = new ArrayDeque<>();
    private final Deque<Batch> reusable = new ArrayDeque<>();

    private @Nullable BatchWriter writer;
    private Batch open = new Batch();
    private int oldestNeeded = 1;
    private int activeSegmentBytes;
    private long syncedEnd;
    private long unsyncedBytes;

    /**
     * Takes over the disk and the threads. Call {@link #replay} before writing, and {@link #start} before committing.
     *
     * @param kernel runs what waited for the disk
     * @param onFailure hears a disk error, on any thread
     */
    public Journal(
            Disk disk, int segmentBytes, JournalThreads threads, Executor kernel, Consumer<Throwable> onFailure) {
        this.disk = disk;
        this.segmentBytes = segmentBytes;
        this.threads = threads;
        this.kernel = kernel;
        this.onFailure = onFailure;
        files = new SegmentFiles(disk, segmentBytes, threads.preparer());
        reader = new BodyReader(files);
        catalog = new Catalog(ledger, () -> open);
    }

    /** Rebuilds the catalog, and hands over each batch's entry changes, oldest first. */
    public void replay(Consumer<ByteReader> entryChanges) {
        List<SegmentHeader> recovered = readHeaders();
        ledger.startAt(recovered.isEmpty() ? 1 : recovered.get(0).number());
        for (int i = 0; i < recovered.size(); i++) {
            int number = recovered.get(i).number();
            try (Disk.File file = files.open(number)) {
                SegmentScanner.Changes changes = (header, entries, items) -> {
                    oldestNeeded = header.oldestSegment();
                    catalog.replay(items, number);
                    entryChanges.accept(entries);
                };
                var scanner = new SegmentScanner(file, recovered.get(i), files.describe(number), changes);
                if (i + 1 < recovered.size()) {
                    scanner.replaySealed(recovered.get(i + 1).previousEnd());
                } else {
                    syncedEnd = Position.of(number, scanner.replayLast());
                    // After a killed process, what was just read may still be in the page cache alone.
                    file.sync();
                }
                ledger.seal(file.size());
            } catch (IOException e) {
                throw new StoreException("cannot read " + files.describe(number), e);
            }
        }
        if (oldestNeeded < ledger.oldest()) {
            throw missing(ledger.oldest() - 1);
        }
        open.position = Position.of(ledger.active(), SegmentHeader.BYTES);
    }

    /** Starts this run's segment. Until now the disk has not been changed. */
    public void start(RandomGenerator salts) {
        try {
            activeSegmentBytes = files.adoptSpares() ? segmentBytes : Math.min(segmentBytes, UNPREPARED_SEGMENT_BYTES);
            writer = new BatchWriter(
                    files, syncedEnd, threads.writer(), salts, end -> kernel.execute(() -> synced(end)), onFailure);
        } catch (IOException e) {
            throw new StoreException("cannot write to " + disk.describe(""), e);
        }
    }

    public Ledger ledger() {
        return ledger;
    }

    public Catalog catalog() {
        return catalog;
    }

    /** Writes a message once for all its variants. It stays only if the ledger holds it before the commit. */
    public BodyRecord append(List<Message> variants) {
        return BodyRecord.append(open.bodies, open.position + BatchHeader.BYTES + open.bodies.size(), variants);
    }

    /** The open batch's entry changes, which the backlogs encode. It is empty when a batch is new. */
    public ByteWriter entryChanges() {
        return open.entries;
    }

    public int openBytes() {
        return open.contentBytes();
    }

    public long unsyncedBytes() {
        return unsyncedBytes + open.contentBytes();
    }

    /** A position inside the newest batch that holds anything, or a synced one if all are. */
    public long lastWrite() {
        Batch last = newestUnsynced();
        return last == null ? Position.NONE : last.position;
    }

    public boolean isSynced(long position) {
        return position == Position.NONE || position < syncedEnd;
    }

    /** Runs the task once all that has been written so far is durable; at once if it is. Tasks keep their order. */
    public void afterSync(Runnable task) {
        Batch last = newestUnsynced();
        if (last == null) {
            task.run();
        } else {
            last.afterSync.add(task);
        }
    }

    /** Fetches the variants of each record, which the ledger holds now, and hands them over in a later turn. */
    public void read(List<BodyRecord> records, Consumer<List<List<Message>>> whenRead) {
        Runnable fetch = () -> onReader(() -> {
            List<List<Message>> messages = reader.read(records);
            kernel.execute(() -> whenRead.accept(messages));
        });
        if (records.stream().allMatch(body -> isSynced(body.position()))) {
            fetch.run();
        } else {
            afterSync(fetch);
        }
    }

    /** Ends the open batch and sends it to the disk. Segments that it emptied go once it is there. */
    public void commit() {
        int firstEmptied = ledger.oldest();
        ledger.removeEmptyOldest();
        if (open.contentBytes() > 0 || firstEmptied < ledger.oldest()) {
            submit();
        }
        for (int segment = firstEmptied; segment < ledger.oldest(); segment++) {
            int emptied = segment;
            afterSync(() -> onReader(() -> {
                reader.forget(emptied);
                files.retire(emptied);
            }));
        }
    }

    /** Makes everything durable, and then writes a batch that says so: damage to the last is then no torn tail. */
    public void finish(Runnable whenDurable) {
        files.stop();
        commit();
        afterSync(() -> {
            submit();
            afterSync(whenDurable);
        });
    }

    /** Ends the threads, and closes the files and the disk. Call it from any thread, after the kernel's last turn. */
    public void close() {
        files.stop();
        threads.stop().run();
        try (disk) {
            reader.close();
            if (writer != null) {
                writer.close();
            }
        } catch (IOException e) {
            throw new StoreException("cannot close " + disk.describe(""), e);
        }
    }

    private List<SegmentHeader> readHeaders() {
        List<SegmentHeader> headers = new ArrayList<>();
        try {
            for (int number : files.numbers()) {
                int expected = headers.isEmpty() ? number : headers.get(0).number() + headers.size();
                if (number != expected) {
                    throw missing(expected);
                }
                try (Disk.File file = files.open(number)) {
                    headers.add(SegmentHeader.read(file, number, files.describe(number)));
                }
            }
        } catch (IOException e) {
            throw new StoreException("cannot read " + disk.describe(""), e);
        }
        return headers;
    }

    private void submit() {
        Batch batch = open;
        batch.oldestSegment = ledger.oldest();
        unsynced.add(batch);
        unsyncedBytes += batch.contentBytes();
        open = reusable.isEmpty() ? new Batch() : reusable.pop();
        open.position = batch.end();
        requireNonNull(writer).submit(batch);
        if (Position.offset(open.position) >= activeSegmentBytes) {
            ledger.seal(Position.offset(open.position));
            activeSegmentBytes = segmentBytes;
            open.position = Position.of(ledger.active(), SegmentHeader.BYTES);
        }
    }

    private void synced(long end) {
        syncedEnd = end;
        while (!unsynced.isEmpty() && unsynced.getFirst().position < end) {
            Batch batch = unsynced.getFirst();
            // The batch stays listed meanwhile, so that a task added by one of these goes behind the others.
            for (int i = 0; i < batch.afterSync.size(); i++) {
                batch.afterSync.get(i).run();
            }
            unsynced.removeFirst();
            unsyncedBytes -= batch.contentBytes();
            if (reusable.size() < MAX_REUSED_BATCHES && batch.clearForReuse()) {
                reusable.push(batch);
            }
        }
    }

    private @Nullable Batch newestUnsynced() {
        return open.contentBytes() > 0 ? open : unsynced.peekLast();
    }

    private void onReader(DiskWork work) {
        threads.reader().execute(() -> {
            try {
                work.run();
            } catch (IOException e) {
                onFailure.accept(new StoreException("cannot free a segment in " + disk.describe(""), e));
            } catch (RuntimeException | Error e) {
                onFailure.accept(e);
            }
        });
    }

    private StoreException missing(int segment) {
        return new StoreException(files.describe(segment) + " is missing. Restore the data folder from a backup");
    }

    private interface DiskWork {
        void run() throws IOException;
    }
}

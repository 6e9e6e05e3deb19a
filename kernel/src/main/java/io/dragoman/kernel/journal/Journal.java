package io.dragoman.kernel.journal;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Message;
import io.dragoman.kernel.codec.ByteWriter;
import io.dragoman.kernel.time.Timers;
import java.io.IOException;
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
    // A run's first segment has no spare file to start from and is slow to sync, so it is kept short.
    private static final int FIRST_SEGMENT_BYTES = 1 << 20;
    private static final long VOUCH_MILLIS = 1000;

    private final Volumes volumes;
    private final List<String> volumeNames;
    private final JournalSettings settings;
    private final int segmentBytes;
    private final JournalThreads threads;
    private final Timers timers;
    private final Executor kernel;
    private final Segments segments;
    private final Outages outages;
    private final DiskQueue writing;
    private final DiskQueue reading;
    private final DiskQueue keeping;
    private final BodyReader reader;
    private final Ledger ledger = new Ledger();
    private final Batches batches;
    private final Catalog catalog;
    private final Checkpoints checkpoints;
    private final Space space;

    private @Nullable Recovery recovery;
    private @Nullable BatchWriter writer;
    private int activeSegmentBytes;
    private int followUpsOwed;
    private boolean followUpScheduled;

    /**
     * Takes over the volumes and the threads. Call {@link #replay} before writing, and {@link #start} before committing.
     *
     * @param kernel runs what waited for the disk
     * @param onFailure hears a disk error, on any thread
     */
    public Journal(
            Volumes volumes,
            JournalSettings settings,
            JournalThreads threads,
            Timers timers,
            Executor kernel,
            Consumer<Throwable> onFailure) {
        this.volumes = volumes;
        this.settings = settings;
        this.threads = threads;
        this.timers = timers;
        this.kernel = kernel;
        volumeNames = volumes.names();
        segmentBytes = settings.segmentBytesFor(volumeNames.size());
        segments = new Segments(volumes, settings.key());
        outages = new Outages(kernel, timers);
        writing = new DiskQueue(threads.writer(), "cannot write to " + place(), outages, onFailure);
        reading = new DiskQueue(threads.reader(), "cannot read " + place(), outages, onFailure);
        keeping = new DiskQueue(threads.keeper(), "cannot free a segment in " + place(), outages, onFailure);
        reader = new BodyReader(segments);
        batches = new Batches(volumeNames);
        catalog = new Catalog(ledger, batches::open);
        checkpoints = new Checkpoints(segments, keeping, segmentBytes);
        space = new Space(volumes, settings, ledger, checkpoints, timers, reading::add, kernel);
    }

    /**
     * Rebuilds the catalog, and hands over what rebuilds the backlogs.
     *
     * @param onDamage if it returns, the replay goes on with what is intact, and the journal must not be started
     */
    public void replay(Replica backlogs, Consumer<Damage> onDamage, Progress progress) {
        recovery = new Recovery(segments, onDamage, progress);
        try {
            recovery.replay(checkpoints, ledger, catalog, backlogs);
        } catch (IOException e) {
            throw new StoreException("cannot read " + place(), e);
        }
        batches.startSegment(ledger.active());
    }

    /** Starts this run's segment. Until now the stores have not been changed. */
    public void start(RandomGenerator salts) {
        Recovery recovered = requireNonNull(recovery);
        activeSegmentBytes = Math.min(segmentBytes, FIRST_SEGMENT_BYTES);
        try {
            segments.retireAllBefore(ledger.oldest());
            checkpoints.deleteOthers();
            for (TornTail tail : recovered.tornTails()) {
                tail.keepAside(segments);
            }
            SegmentHeader first = segments.headerAfter(ledger.active() - 1, recovered.lastBatches(), salts);
            writer = new BatchWriter(
                    segments, first, settings, writing, salts, serial -> kernel.execute(() -> batches.confirm(serial)));
            space.start();
        } catch (IOException e) {
            throw new StoreException("cannot write to " + place(), e);
        }
    }

    public boolean isStarted() {
        return writer != null;
    }

    public Ledger ledger() {
        return ledger;
    }

    public Catalog catalog() {
        return catalog;
    }

    public Space space() {
        return space;
    }

    /** Where the main store is, for a message to the operator. */
    public String place() {
        return volumes.main().describe("");
    }

    /** Why a store is unavailable, or null if none is. It may be called from any thread. */
    public @Nullable String outage() {
        return outages.cause();
    }

    /** Writes a message once for all its variants. It stays only if the ledger holds it before the commit. */
    public BodyRecord append(List<Message> variants, Placement placement) {
        int volume = placement.volume().isEmpty() ? 0 : Math.max(0, volumeNames.indexOf(placement.volume()));
        return batches.open().append(variants, volume, placement.compressed(), segments.tagBytes());
    }

    /**
     * The open batch's entry changes, which the backlogs encode. It is empty when a batch is new.
     *
     * @param position that of the message which the next change is about
     */
    public ByteWriter entryChanges(long position) {
        Batch open = batches.open();
        open.concerns(Position.volume(position));
        return open.entries;
    }

    public int openBytes() {
        return batches.open().contentBytes();
    }

    public long unsyncedBytes() {
        return batches.unconfirmedBytes();
    }

    /** A number for the newest batch that holds anything, which {@link #isSynced} takes. */
    public long lastWrite() {
        Batch last = batches.newestUnconfirmed();
        return last == null ? 0 : last.serial;
    }

    public boolean isSynced(long write) {
        return write <= batches.confirmedSerial();
    }

    /**
     * Runs the task once all that has been written so far is durable; at once if it is. Tasks keep their order. With a
     * sync interval, durable means handed to the system.
     */
    public void afterSync(Runnable task) {
        Batch last = batches.newestUnconfirmed();
        if (last == null) {
            task.run();
        } else {
            last.whenConfirmed.add(task);
        }
    }

    /** Has the open batch written even if it stays empty. In a store that others may take over, its sync proves that none has. */
    public void requireWrite() {
        batches.open().forced = true;
    }

    /** Fetches the variants of each record, which the ledger holds now, and hands them over in a later turn. */
    public void read(List<BodyRecord> records, Consumer<List<List<Message>>> whenRead) {
        Runnable fetch = () -> reading.add(() -> {
            List<List<Message>> messages = reader.read(records, Damage.REFUSE);
            kernel.execute(() -> whenRead.accept(messages));
        });
        if (records.stream().allMatch(body -> batches.isConfirmed(body.position()))) {
            fetch.run();
        } else {
            afterSync(fetch);
        }
    }

    /** Like {@link #read}, on the calling thread, for a journal that is not started. A damaged record has no variants. */
    public List<List<Message>> readNow(List<BodyRecord> records, Consumer<Damage> onDamage) throws IOException {
        return reader.read(records, onDamage);
    }

    /** Ends the open batch and sends it to the disk. Segments that it emptied go once it is there. */
    public void commit() {
        int firstEmptied = ledger.oldest();
        ledger.removeEmptyOldest();
        Batch open = batches.open();
        open.forced |= firstEmptied < ledger.oldest() || space.wantsNewSegment();
        if (open.contentBytes() > 0 || open.forced) {
            submit();
        }
        for (int segment = firstEmptied; segment < ledger.oldest(); segment++) {
            int emptied = segment;
            afterSync(() -> retire(emptied));
        }
    }

    public boolean wantsCheckpoint() {
        return checkpoints.isDue(ledger) && !space.isTight();
    }

    /** Writes one in the background. Call it just after a commit, with the backlogs as they are then. */
    public void checkpoint(Snapshot backlogs) {
        Runnable write = checkpoints.begin(batches.mark(), ledger.oldest(), catalog.snapshot(), backlogs);
        force();
        afterSync(write);
    }

    /** From now on a store that is unavailable is a failure. */
    public void stopWaiting() {
        outages.stopWaiting();
    }

    /** Makes everything durable, and then writes a batch that says so: damage to the last is then no torn tail. */
    public void finish(Runnable whenDurable) {
        stopWaiting();
        force();
        afterSync(() -> {
            force();
            afterSync(whenDurable);
        });
    }

    /** Ends the threads, and closes the files and the stores. Call it from any thread, after the kernel's last turn. */
    public void close() {
        threads.stop().run();
        try (volumes) {
            reader.close();
            if (writer != null) {
                writer.close();
            }
        } catch (IOException e) {
            throw new StoreException("cannot close " + place(), e);
        }
    }

    private void force() {
        batches.open().forced = true;
        commit();
    }

    private void submit() {
        long bytesBefore = batches.segmentBytes();
        Batch batch = batches.close(ledger.oldest(), segments.tagBytes());
        long bytes = batches.segmentBytes();
        if (bytes >= activeSegmentBytes || space.wantsNewSegment()) {
            ledger.seal(bytes);
            activeSegmentBytes = segmentBytes;
            batches.startSegment(ledger.active());
        }
        checkpoints.count(batch.entries.size() + batch.catalog.size());
        space.wrote(bytes - bytesBefore, batches.segmentBytes());
        if (batch.contentBytes() > 0) {
            followUpsOwed = settings.syncIntervalMillis() == 0 ? 1 : 2;
            scheduleFollowUp();
        }
        requireNonNull(writer).submit(batch);
    }

    /** A write is followed by one that syncs it, if there is an interval, and by one that says that it was synced. */
    private void scheduleFollowUp() {
        if (followUpScheduled || followUpsOwed == 0) {
            return;
        }
        followUpScheduled = true;
        long intervalMillis = settings.syncIntervalMillis();
        timers.after(
                intervalMillis == 0 ? VOUCH_MILLIS : intervalMillis,
                () -> afterSync(() -> {
                    followUpScheduled = false;
                    followUpsOwed--;
                    batches.open().forced = true;
                    scheduleFollowUp();
                }));
    }

    // It goes by the reader, so that a segment stays until its reads are done.
    private void retire(int segment) {
        int sealedLeft = ledger.sealedCount();
        reading.add(() -> {
            reader.forget(segment);
            keeping.add(() -> {
                segments.retire(segment);
                checkpoints.retired(segment, sealedLeft);
                kernel.execute(() -> {
                    ledger.retired();
                    space.poll();
                });
            });
        });
    }
}

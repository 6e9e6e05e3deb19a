package io.dragoman.kernel.journal;

import io.dragoman.api.store.Store;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;

/**
 * Group commit with no timer: the batches that arrive during one sync are written together and share the next.
 *
 * <p>Threading: {@link #submit} is called on the kernel's thread, and all else runs on the writer's own. After an error
 * nothing more is written or confirmed, because a sync that is tried again can succeed with the data already lost.
 */
final class BatchWriter {
    private static final int MAX_STAGING_BYTES = 1 << 20;
    private static final byte[] PADDING = new byte[BatchHeader.ALIGNMENT];

    private final Segments segments;
    private final DiskQueue queue;
    private final RandomGenerator salts;
    private final boolean syncsAlways;
    private final LongConsumer onConfirmed;
    private final ByteBuffer staging;
    private final List<Batch> unconfirmed = new ArrayList<>();

    // Guarded by this.
    private final List<Batch> submitted = new ArrayList<>();

    private SegmentHeader segment;
    private Frames frames;
    private List<Store.Writer> files;
    private int writtenNumber;
    private int syncedNumber;
    // One bit for each volume.
    private int unsyncedFiles;
    private int stagedOffset;

    /**
     * Creates the first segment, on the calling thread.
     *
     * @param onConfirmed hears the serial of the last batch that is as safe as the settings ask
     */
    BatchWriter(
            Segments segments,
            SegmentHeader first,
            JournalSettings settings,
            DiskQueue queue,
            RandomGenerator salts,
            LongConsumer onConfirmed)
            throws IOException {
        this.segments = segments;
        this.queue = queue;
        this.salts = salts;
        this.onConfirmed = onConfirmed;
        syncsAlways = settings.syncIntervalMillis() == 0;
        staging = ByteBuffer.allocateDirect(Math.min(MAX_STAGING_BYTES, settings.segmentBytes()));
        segment = first;
        frames = segments.frames(first);
        files = segments.create(first);
    }

    /** Borrows the batch until it is confirmed. It follows the one before, or starts the next segment. */
    void submit(Batch batch) {
        synchronized (this) {
            submitted.add(batch);
            if (submitted.size() > 1) {
                return;
            }
        }
        queue.add(this::writeSubmitted);
    }

    /** Call once the writer's thread has ended. */
    void close() throws IOException {
        List<Store.Writer> open = files;
        files = List.of();
        Volumes.closeAll(open);
    }

    private void writeSubmitted() throws IOException {
        synchronized (this) {
            unconfirmed.addAll(submitted);
            submitted.clear();
        }
        while (!unconfirmed.isEmpty()) {
            if (unconfirmed.get(0).segment != segment.number()) {
                startNextSegment();
            }
            int count = 0;
            while (count < unconfirmed.size() && unconfirmed.get(count).segment == segment.number()) {
                count++;
            }
            List<Batch> group = unconfirmed.subList(0, count);
            long serial = group.get(count - 1).serial;
            write(group);
            group.clear();
            onConfirmed.accept(serial);
        }
    }

    private void write(List<Batch> group) throws IOException {
        boolean mustSync = syncsAlways;
        for (Batch batch : group) {
            batch.seal(frames);
            mustSync |= batch.forced;
        }
        for (int volume = 0; volume < files.size(); volume++) {
            staging.clear();
            stagedOffset = group.get(0).starts[volume];
            for (Batch batch : group) {
                stage(batch, volume);
            }
            writeStaged(volume);
        }
        writtenNumber = group.get(group.size() - 1).number;
        if (mustSync) {
            sync();
        }
    }

    private void stage(Batch batch, int volume) throws IOException {
        BatchHeader header = batch.header(volume, syncedNumber);
        if (header != null) {
            long position = Position.of(batch.segment, volume, batch.starts[volume]);
            stage(volume, header.encode(segment.salt(), position).array(), BatchHeader.BYTES);
            stage(volume, batch.bodies[volume].array(), header.bodyBytes());
            stage(volume, batch.changes.array(), header.changeBytes());
            stage(volume, PADDING, header.partBytes() - BatchHeader.BYTES - header.bodyBytes() - header.changeBytes());
        }
    }

    private void stage(int volume, byte[] bytes, int length) throws IOException {
        int done = 0;
        while (done < length) {
            if (!staging.hasRemaining()) {
                writeStaged(volume);
            }
            int part = Math.min(length - done, staging.remaining());
            staging.put(bytes, done, part);
            done += part;
        }
    }

    private void writeStaged(int volume) throws IOException {
        int length = staging.flip().remaining();
        if (length > 0) {
            files.get(volume).write(staging, stagedOffset);
            stagedOffset += length;
            unsyncedFiles |= 1 << volume;
        }
        staging.clear();
    }

    private void sync() throws IOException {
        for (int volume = 0; volume < files.size(); volume++) {
            if ((unsyncedFiles & 1 << volume) != 0) {
                files.get(volume).sync();
            }
        }
        unsyncedFiles = 0;
        syncedNumber = writtenNumber;
    }

    private void startNextSegment() throws IOException {
        sync();
        close();
        SegmentHeader next = segments.headerAfter(segment.number(), syncedNumber, salts);
        files = segments.create(next);
        segment = next;
        frames = segments.frames(next);
        writtenNumber = 0;
        syncedNumber = 0;
    }
}

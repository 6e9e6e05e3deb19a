package io.dragoman.kernel.journal;

import io.dragoman.kernel.codec.ByteWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;

/**
 * Group commit with no timer: the batches that arrive during one sync are written together and share the next.
 *
 * <p>Threading: {@link #submit} is called on the kernel's thread, and all else runs on the writer's own. After an error
 * nothing more is written or confirmed, because a sync that is tried again can succeed with the data already lost.
 */
final class BatchWriter {
    private static final int STAGING_BYTES = 1 << 20;
    private static final byte[] PADDING = new byte[BatchHeader.ALIGNMENT];

    private final SegmentFiles files;
    private final Executor thread;
    private final RandomGenerator salts;
    private final LongConsumer onSynced;
    private final Consumer<Throwable> onFailure;
    private final ByteBuffer staging = ByteBuffer.allocateDirect(STAGING_BYTES);

    // Guarded by this.
    private List<Batch> submitted = new ArrayList<>();
    private boolean running;

    private SegmentHeader segment;
    private Disk.File file;
    private int writtenEnd = SegmentHeader.BYTES;
    private int syncedEnd = SegmentHeader.BYTES;

    /**
     * Creates the first segment, on the calling thread.
     *
     * @param onSynced hears the position up to which the log is durable
     */
    BatchWriter(
            SegmentFiles files,
            long previousEnd,
            Executor thread,
            RandomGenerator salts,
            LongConsumer onSynced,
            Consumer<Throwable> onFailure)
            throws IOException {
        this.files = files;
        this.thread = thread;
        this.salts = salts;
        this.onSynced = onSynced;
        this.onFailure = onFailure;
        segment = headerAfter(Position.segment(previousEnd), Position.offset(previousEnd), salts);
        file = files.create(segment);
    }

    /** Borrows the batch until its sync is announced. It follows the one before, or starts the next segment. */
    void submit(Batch batch) {
        synchronized (this) {
            submitted.add(batch);
            if (running) {
                return;
            }
            running = true;
        }
        thread.execute(this::writeAll);
    }

    /** Call once the writer's thread has ended. */
    void close() throws IOException {
        file.close();
    }

    private void writeAll() {
        try {
            for (List<Batch> group = takeSubmitted(); !group.isEmpty(); group = takeSubmitted()) {
                for (Batch batch : group) {
                    stage(batch);
                }
                sync();
                onSynced.accept(Position.of(segment.number(), syncedEnd));
            }
        } catch (IOException e) {
            // It stays marked as running, so it is never started again.
            onFailure.accept(new StoreException("cannot write " + files.describe(segment.number()), e));
        } catch (RuntimeException | Error e) {
            onFailure.accept(e);
        }
    }

    private synchronized List<Batch> takeSubmitted() {
        List<Batch> group = submitted;
        submitted = new ArrayList<>();
        running = !group.isEmpty();
        return group;
    }

    private void stage(Batch batch) throws IOException {
        if (Position.segment(batch.position) != segment.number()) {
            startNextSegment();
        }
        BatchHeader header = batch.header(syncedEnd);
        stage(header.encode(segment.salt(), Position.offset(batch.position)).array(), BatchHeader.BYTES);
        for (ByteWriter section : List.of(batch.bodies, batch.entries, batch.catalog)) {
            stage(section.array(), section.size());
        }
        stage(PADDING, header.batchBytes() - BatchHeader.BYTES - batch.contentBytes());
    }

    private void stage(byte[] bytes, int length) throws IOException {
        int done = 0;
        while (done < length) {
            if (!staging.hasRemaining()) {
                writeStaged();
            }
            int part = Math.min(length - done, staging.remaining());
            staging.put(bytes, done, part);
            done += part;
        }
    }

    private void writeStaged() throws IOException {
        int length = staging.flip().remaining();
        file.write(staging, writtenEnd);
        writtenEnd += length;
        staging.clear();
    }

    private void sync() throws IOException {
        writeStaged();
        if (writtenEnd > syncedEnd) {
            file.sync();
            syncedEnd = writtenEnd;
        }
    }

    private void startNextSegment() throws IOException {
        sync();
        file.close();
        segment = headerAfter(segment.number(), syncedEnd, salts);
        file = files.create(segment);
        writtenEnd = SegmentHeader.BYTES;
        syncedEnd = SegmentHeader.BYTES;
    }

    // The salt is odd so that a spare's zeros are never taken for it.
    private static SegmentHeader headerAfter(int number, int end, RandomGenerator salts) {
        return new SegmentHeader(number + 1, salts.nextLong() | 1, end);
    }
}

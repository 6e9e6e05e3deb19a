package io.dragoman.kernel.journal;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.store.Store;
import io.dragoman.kernel.codec.ByteReader;
import io.dragoman.kernel.codec.ByteWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a replay up to some {@link Mark} would rebuild. The log alone is the truth, so any of these may be deleted.
 *
 * <pre>
 * the header of the mark's segment, which ties the file to that one
 * {@link Frames frames}, each starting with its kind:
 *     1  the mark's batch count and offsets, and the oldest segment needed
 *     2  catalog items
 *     3  what the backlogs' {@link Snapshot} wrote
 *     4  the end
 * </pre>
 */
final class CheckpointFile {
    static final String SUFFIX = ".checkpoint";

    private static final int PLACE = 1;
    private static final int CATALOG = 2;
    private static final int BACKLOGS = 3;
    private static final int END = 4;
    private static final int CHUNK_BYTES = 256 << 10;
    // So that a sync of the journal never waits long behind one of these.
    private static final int SYNC_BYTES = 4 << 20;

    private final Store store;
    private final SegmentHeader segment;
    private final String name;
    private final Frames frames;

    CheckpointFile(Segments segments, SegmentHeader segment) {
        this.segment = segment;
        store = segments.volumes().main();
        name = Segments.name(segment.number(), SUFFIX);
        frames = segments.frames(segment, "checkpoint");
    }

    /** Writes it, which may be done once for a segment, and returns its size. */
    long write(Mark mark, int oldestNeeded, Snapshot catalog, Snapshot backlogs) throws IOException {
        ByteBuffer header = segment.encode(0);
        try (Store.Writer file = store.create(name, header.duplicate())) {
            Output out = new Output(file, header.remaining());
            ByteWriter place = out.next(PLACE).putNumber(mark.batches()).putNumber(oldestNeeded);
            mark.offsets().forEach(place::putNumber);
            catalog.writeTo(() -> out.next(CATALOG));
            backlogs.writeTo(() -> out.next(BACKLOGS));
            out.next(END);
            out.flush();
            file.sync();
            return out.offset;
        }
    }

    /** Reads it through, and returns what is wrong with it. One that a crash cut short is wrong too. */
    @Nullable
    Damage check() throws IOException {
        try (Store.Reader file = store.open(name)) {
            FileWindow window = new FileWindow(file);
            ByteBuffer header = segment.encode(0);
            if (!header.equals(ByteBuffer.wrap(window.copy(0, header.remaining())))) {
                return new Damage(store.describe(name), 0, "its header is not its segment's");
            }
            long offset = header.remaining();
            while (true) {
                byte[] frame = window.frameAt(offset, window.size());
                ByteReader chunk = frame == null ? null : frames.open(frame, offset);
                if (frame == null || chunk == null) {
                    return new Damage(store.describe(name), offset, "a chunk is cut short or fails its checksum");
                }
                if (chunk.getByte() == END) {
                    return null;
                }
                offset += frame.length;
            }
        }
    }

    /** Restores what a file holds that has passed its {@link #check}. */
    Restored restore(Catalog catalog, Replica backlogs) throws IOException {
        try (Store.Reader file = store.open(name)) {
            FileWindow window = new FileWindow(file);
            Restored restored = null;
            long offset = SegmentHeader.sizeFor(segment.volumes());
            while (true) {
                byte[] frame = requireNonNull(window.frameAt(offset, window.size()));
                ByteReader chunk = requireNonNull(frames.open(frame, offset));
                offset += frame.length;
                switch (chunk.getByte()) {
                    case PLACE -> restored = readPlace(chunk, window.size());
                    case CATALOG -> catalog.restore(chunk);
                    case BACKLOGS -> backlogs.restore(chunk);
                    default -> {
                        return requireNonNull(restored);
                    }
                }
            }
        }
    }

    private Restored readPlace(ByteReader in, long fileBytes) {
        int batches = in.getInt();
        int oldestNeeded = in.getInt();
        List<Integer> offsets =
                Stream.generate(in::getInt).limit(segment.volumes().size()).toList();
        return new Restored(new Mark(segment.number(), batches, offsets), oldestNeeded, fileBytes);
    }

    /** Where the replay goes on. */
    record Restored(Mark mark, int oldestNeeded, long fileBytes) {}

    private final class Output {
        private final Store.Writer file;
        private final ByteWriter chunk = new ByteWriter();
        private long offset;
        private long syncedOffset;
        private int kind;

        Output(Store.Writer file, long offset) {
            this.file = file;
            this.offset = offset;
        }

        ByteWriter next(int newKind) throws IOException {
            if (newKind != kind || chunk.size() >= CHUNK_BYTES) {
                flush();
                kind = newKind;
                Frames.begin(chunk);
                chunk.putByte(kind);
            }
            return chunk;
        }

        void flush() throws IOException {
            if (chunk.size() > 0) {
                int size = Frames.end(chunk, 0, frames.tagBytes());
                frames.seal(chunk, offset);
                file.write(ByteBuffer.wrap(chunk.array(), 0, size), offset);
                offset += size;
                chunk.clear();
            }
            if (offset - syncedOffset >= SYNC_BYTES) {
                file.sync();
                syncedOffset = offset;
            }
        }
    }
}

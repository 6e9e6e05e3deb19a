package io.dragoman.kernel.journal;

import io.dragoman.api.store.Store;
import io.dragoman.fuzz.SampleStore;
import io.dragoman.fuzz.Target;
import io.dragoman.fuzz.Wire;
import io.dragoman.kernel.Kernel;
import io.dragoman.kernel.codec.ByteWriter;
import io.dragoman.kernel.store.MemoryStore;
import io.dragoman.kernel.upkeep.Contents;
import io.dragoman.kernel.upkeep.Dump;
import io.dragoman.kernel.upkeep.Salvage;
import io.dragoman.testing.host.Fake;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A journal of one segment, as a start, an export and a salvage read it. Unless the input's first byte is odd, the
 * checksums are first made right, since they would otherwise keep every change from the records' decoders.
 */
public final class JournalTarget implements Target {
    private static final int FIRST_BATCH = SegmentHeader.sizeFor(List.of(Volumes.MAIN));
    private static final int SALT_OFFSET = 20;
    private static final Contents IGNORED = Fake.of(Contents.class, (method, arguments) -> null);

    private interface Reading {
        void of(Volumes volumes) throws IOException;
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        if (input.length == 0) {
            return false;
        }
        byte[] segment = Arrays.copyOfRange(input, 1, input.length);
        if (input[0] % 2 == 0) {
            seal(ByteBuffer.wrap(segment));
        }
        JournalSettings settings = SampleStore.SETTINGS.journal();
        succeeds(segment, volumes -> Salvage.read(volumes, settings, IGNORED, damage -> {}, Progress.IGNORED));
        return succeeds(segment, volumes -> Dump.read(volumes, settings, IGNORED, Progress.IGNORED))
                & succeeds(segment, volumes -> Kernel.survey(volumes, SampleStore.SETTINGS, 10, Progress.IGNORED));
    }

    @Override
    public List<byte[]> seeds() throws Exception {
        List<byte[]> seeds = new ArrayList<>();
        for (Store store : SampleStore.all()) {
            try (Store.Reader file = store.open(Segments.name(1))) {
                ByteBuffer segment = ByteBuffer.allocate((int) file.size());
                file.read(segment, 0);
                seeds.add(Wire.join(List.of(new byte[1], segment.array())));
            }
        }
        return seeds;
    }

    @Override
    public List<String> words() {
        return List.of("\377\377\377\377\7", "\377\377\377\377\377\377\377\377\377\1", "\200\1", "$temp.", "\0\0\0\10");
    }

    private static boolean succeeds(byte[] segment, Reading reading) throws IOException {
        MemoryStore store = new MemoryStore();
        store.create(Segments.name(1), ByteBuffer.wrap(segment)).close();
        try {
            reading.of(Volumes.of(store));
            return true;
        } catch (StoreException refused) {
            return false;
        }
    }

    private static void seal(ByteBuffer segment) {
        int at = FIRST_BATCH;
        while (at <= segment.limit() - BatchHeader.BYTES) {
            segment.position(at + Long.BYTES);
            BatchHeader header = new BatchHeader(
                    segment.getInt(), segment.getInt(), segment.getInt(), segment.getInt(), segment.getInt());
            segment.put(at, header.encode(segment.getLong(SALT_OFFSET), Position.of(1, 0, at)), 0, BatchHeader.BYTES);
            long end = (long) at + BatchHeader.BYTES + header.bodyBytes() + header.changeBytes();
            if (end < at + BatchHeader.BYTES || end > segment.limit()) {
                return;
            }
            sealFrames(segment, at + BatchHeader.BYTES, (int) end);
            at += header.partBytes();
        }
    }

    private static void sealFrames(ByteBuffer segment, int from, int end) {
        int at = from;
        while (at <= end - Frames.HEADER_BYTES) {
            int size = segment.getInt(at);
            if (size < Frames.HEADER_BYTES || size > end - at) {
                return;
            }
            ByteWriter frame = new ByteWriter().putRaw(segment.array(), at, size);
            new Frames(null).seal(frame, Position.of(1, 0, at));
            segment.put(at, frame.array(), 0, size);
            at += size;
        }
    }
}

package io.dragoman.kernel.journal;

import io.dragoman.api.message.Message;
import io.dragoman.api.store.Store;
import io.dragoman.kernel.codec.ByteReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads and checks messages that have left memory. Confined to the reader's thread. */
final class BodyReader {
    private static final int MAX_OPEN_FILES = 16;
    private static final int BLOCK_BYTES = 256 << 10;
    // Reading through a gap this small is cheaper than another system call.
    private static final int MAX_GAP_BYTES = 8 << 10;

    private final Segments segments;
    // By the position at which the file starts.
    private final Map<Long, Source> leastRecentlyUsedFirst = new LinkedHashMap<>(MAX_OPEN_FILES, 0.75f, true);
    private final byte[] block = new byte[BLOCK_BYTES];

    BodyReader(Segments segments) {
        this.segments = segments;
    }

    /**
     * The variants of each record. Each record gets an array of its own, so that keeping one keeps no other.
     *
     * @param onDamage if it returns, the record has no variants
     */
    List<List<Message>> read(List<BodyRecord> records, Consumer<Damage> onDamage) throws IOException {
        List<List<Message>> messages = new ArrayList<>(records.size());
        while (messages.size() < records.size()) {
            List<BodyRecord> run = runFrom(records, messages.size());
            long start = run.get(0).position();
            int length = (int) (end(run.get(run.size() - 1)) - start);
            Source source = open(start);
            if (length > BLOCK_BYTES && (source == null || length > source.file.size())) {
                onDamage.accept(damageAt(start, source != null));
                messages.add(List.of());
                continue;
            }
            byte[] bytes = length > BLOCK_BYTES ? new byte[length] : block;
            ByteBuffer filled = ByteBuffer.wrap(bytes, 0, length);
            if (source != null) {
                source.file.read(filled, Position.offset(start));
            }
            for (BodyRecord wanted : run) {
                int from = (int) (wanted.position() - start);
                byte[] own = length > BLOCK_BYTES ? bytes : Arrays.copyOfRange(bytes, from, from + wanted.size());
                ByteReader content = source == null || from + wanted.size() > filled.position()
                        ? null
                        : source.frames.open(own, wanted.position());
                if (content == null) {
                    onDamage.accept(damageAt(wanted.position(), source != null));
                }
                messages.add(content == null ? List.of() : BodyRecord.decode(content));
            }
        }
        return messages;
    }

    /** Closes the files of a segment that is about to be retired. */
    void forget(int segment) throws IOException {
        for (int volume = 0; volume < Position.MAX_VOLUMES; volume++) {
            close(Position.of(segment, volume, 0));
        }
    }

    void close() throws IOException {
        for (long file : List.copyOf(leastRecentlyUsedFirst.keySet())) {
            close(file);
        }
    }

    /** The records from this one on that one read can fetch. */
    private static List<BodyRecord> runFrom(List<BodyRecord> records, int first) {
        int next = first + 1;
        while (next < records.size()) {
            long gap = records.get(next).position() - end(records.get(next - 1));
            if (gap < 0
                    || gap > MAX_GAP_BYTES
                    || end(records.get(next)) - records.get(first).position() > BLOCK_BYTES) {
                break;
            }
            next++;
        }
        return records.subList(first, next);
    }

    /** Returns null if the file is not there. */
    private @Nullable Source open(long position) throws IOException {
        long fileStart = position - Position.offset(position);
        Source source = leastRecentlyUsedFirst.get(fileStart);
        SegmentHeader header = segments.header(Position.segment(position));
        if (source == null && header != null) {
            if (leastRecentlyUsedFirst.size() == MAX_OPEN_FILES) {
                close(leastRecentlyUsedFirst.keySet().iterator().next());
            }
            try {
                source = new Source(segments.open(header, Position.volume(position)), segments.frames(header));
            } catch (NoSuchFileException gone) {
                return null;
            }
            leastRecentlyUsedFirst.put(fileStart, source);
        }
        return source;
    }

    private void close(long fileStart) throws IOException {
        Source source = leastRecentlyUsedFirst.remove(fileStart);
        if (source != null) {
            source.file.close();
        }
    }

    private Damage damageAt(long position, boolean fileExists) {
        SegmentHeader header = segments.header(Position.segment(position));
        String file = header == null
                ? segments.volumes().main().describe(Segments.name(Position.segment(position)))
                : segments.describe(header, Position.volume(position));
        return fileExists ? new Damage(file, Position.offset(position), PartReader.BAD_MESSAGE) : Damage.missing(file);
    }

    private static long end(BodyRecord body) {
        return body.position() + body.size();
    }

    private record Source(Store.Reader file, Frames frames) {}
}

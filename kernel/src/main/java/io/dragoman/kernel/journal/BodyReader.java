package io.dragoman.kernel.journal;

import io.dragoman.api.message.Message;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads and checks messages that have left memory. Confined to the reader's thread. */
final class BodyReader {
    private static final int MAX_OPEN_FILES = 16;
    private static final int BLOCK_BYTES = 256 << 10;

    // Reading through a gap this small is cheaper than another system call.
    private static final int MAX_GAP_BYTES = 8 << 10;

    private final SegmentFiles files;
    private final Map<Integer, Disk.File> leastRecentlyUsedFirst = new LinkedHashMap<>(MAX_OPEN_FILES, 0.75f, true);
    private final byte[] block = new byte[BLOCK_BYTES];

    BodyReader(SegmentFiles files) {
        this.files = files;
    }

    /** The variants of each record. Each record gets an array of its own, so that keeping one keeps no other. */
    List<List<Message>> read(List<BodyRecord> records) {
        List<List<Message>> messages = new ArrayList<>(records.size());
        while (messages.size() < records.size()) {
            List<BodyRecord> run = runFrom(records, messages.size());
            long start = run.get(0).position();
            int length = (int) (end(run.get(run.size() - 1)) - start);
            byte[] bytes = length > BLOCK_BYTES ? new byte[length] : block;
            fill(bytes, start, length);
            for (BodyRecord wanted : run) {
                int from = (int) (wanted.position() - start);
                byte[] own = length > BLOCK_BYTES ? bytes : Arrays.copyOfRange(bytes, from, from + wanted.size());
                if (!wanted.isIntact(own)) {
                    throw damaged(wanted.position(), "a message fails its checksum");
                }
                messages.add(BodyRecord.decode(own));
            }
        }
        return messages;
    }

    /** Closes a segment that is about to be retired. */
    void forget(int segment) throws IOException {
        Disk.File file = leastRecentlyUsedFirst.remove(segment);
        if (file != null) {
            file.close();
        }
    }

    void close() throws IOException {
        for (int segment : List.copyOf(leastRecentlyUsedFirst.keySet())) {
            forget(segment);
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

    private void fill(byte[] bytes, long position, int length) {
        ByteBuffer into = ByteBuffer.wrap(bytes, 0, length);
        try {
            open(Position.segment(position)).read(into, Position.offset(position));
        } catch (IOException e) {
            throw new StoreException("cannot read " + files.describe(Position.segment(position)), e);
        }
        if (into.hasRemaining()) {
            throw damaged(position + into.position(), "the file ends inside a message");
        }
    }

    private Disk.File open(int segment) throws IOException {
        Disk.File file = leastRecentlyUsedFirst.get(segment);
        if (file == null) {
            if (leastRecentlyUsedFirst.size() == MAX_OPEN_FILES) {
                Iterator<Integer> segments = leastRecentlyUsedFirst.keySet().iterator();
                forget(segments.next());
            }
            file = files.open(segment);
            leastRecentlyUsedFirst.put(segment, file);
        }
        return file;
    }

    private StoreException damaged(long position, String finding) {
        return StoreException.damaged(files.describe(Position.segment(position)), Position.offset(position), finding);
    }

    private static long end(BodyRecord body) {
        return body.position() + body.size();
    }
}

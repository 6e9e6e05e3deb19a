package io.dragoman.kernel.journal;

import io.dragoman.kernel.codec.ByteReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads one segment at start-up, and hands on the entry and catalog changes of each whole batch. It writes nothing. */
final class SegmentScanner {
    private static final Logger LOG = LoggerFactory.getLogger(SegmentScanner.class);
    private static final int WINDOW_BYTES = 16 << 10;

    /** Hears one batch. */
    interface Changes {
        void replay(BatchHeader header, ByteReader entries, ByteReader catalog);
    }

    private final Disk.File file;
    private final long fileBytes;
    private final SegmentHeader segment;
    private final String path;
    private final Changes changes;
    private final ByteBuffer window = ByteBuffer.allocate(WINDOW_BYTES).limit(0);
    private int windowOffset;

    SegmentScanner(Disk.File file, SegmentHeader segment, String path, Changes changes) throws IOException {
        this.file = file;
        this.fileBytes = file.size();
        this.segment = segment;
        this.path = path;
        this.changes = changes;
    }

    /** Replays a segment that was synced up to this end. Its bodies are checked when they are read, not now. */
    void replaySealed(int end) throws IOException {
        int offset = SegmentHeader.BYTES;
        while (offset < end) {
            int batchBytes = replayBatch(offset, false);
            if (batchBytes == 0) {
                throw StoreException.damaged(path, offset, "a batch is cut short or fails its checksum");
            }
            offset += batchBytes;
        }
    }

    /** Replays the segment that was being written, and returns where its whole batches end. */
    int replayLast() throws IOException {
        int end = SegmentHeader.BYTES;
        for (int batchBytes = replayBatch(end, true); batchBytes > 0; batchBytes = replayBatch(end, true)) {
            end += batchBytes;
        }
        boolean torn = false;
        for (int offset = end; offset <= fileBytes - BatchHeader.BYTES; offset += BatchHeader.ALIGNMENT) {
            if (window.getLong(slideTo(offset, BatchHeader.BYTES)) == segment.salt()) {
                torn = true;
                BatchHeader later = BatchHeader.decode(view(offset, BatchHeader.BYTES), segment.salt(), offset);
                if (later != null && later.syncedEnd() > end) {
                    throw StoreException.damaged(path, end, "a batch that had been synced fails its checksum");
                }
            }
        }
        if (torn) {
            LOG.warn("The last write to {} is incomplete: the journal goes on from offset {}", path, end);
        }
        return end;
    }

    /** Returns the batch's size, or 0 if there is no whole one here. */
    private int replayBatch(int offset, boolean checkBodies) throws IOException {
        BatchHeader header = BatchHeader.decode(view(offset, BatchHeader.BYTES), segment.salt(), offset);
        if (header == null || (long) offset + header.batchBytes() > fileBytes) {
            return 0;
        }
        int bodiesEnd = offset + BatchHeader.BYTES + header.bodyBytes();
        if (checkBodies && !bodiesAreIntact(offset + BatchHeader.BYTES, bodiesEnd)) {
            return 0;
        }
        byte[] entries = copy(bodiesEnd, header.entryBytes());
        byte[] catalog = copy(bodiesEnd + entries.length, header.catalogBytes());
        CRC32C checksum = new CRC32C();
        checksum.update(entries);
        checksum.update(catalog);
        if ((int) checksum.getValue() != header.changesChecksum()) {
            return 0;
        }
        changes.replay(header, new ByteReader(entries), new ByteReader(catalog));
        return header.batchBytes();
    }

    private boolean bodiesAreIntact(int start, int end) throws IOException {
        int offset = start;
        while (offset < end) {
            int size = view(offset, Integer.BYTES).getInt();
            if (size < BodyRecord.HEADER_BYTES
                    || size > end - offset
                    || !new BodyRecord(Position.of(segment.number(), offset), size).isIntact(copy(offset, size))) {
                return false;
            }
            offset += size;
        }
        return true;
    }

    private byte[] copy(int offset, int length) throws IOException {
        byte[] bytes = new byte[length];
        if (length > WINDOW_BYTES) {
            file.read(ByteBuffer.wrap(bytes), offset);
        } else {
            view(offset, length).get(bytes);
        }
        return bytes;
    }

    /** These bytes of the file, or as many as it has; borrowed until the next read. */
    private ByteBuffer view(int offset, int length) throws IOException {
        int start = slideTo(offset, length);
        return window.slice(start, Math.min(length, window.limit() - start));
    }

    /** Brings these bytes into the window, and returns where they start in it. */
    private int slideTo(int offset, int length) throws IOException {
        if (offset < windowOffset || offset + length > windowOffset + window.limit()) {
            windowOffset = offset;
            file.read(window.clear(), offset);
            window.flip();
        }
        return offset - windowOffset;
    }
}

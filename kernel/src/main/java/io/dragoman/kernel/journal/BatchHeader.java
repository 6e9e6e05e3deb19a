package io.dragoman.kernel.journal;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The start of a batch, which is the unit that a crash keeps or loses whole.
 *
 * <pre>
 * header   the segment's salt (8), the six fields below (4 each), CRC32C of all that and of the batch's offset (4)
 * bodies   {@link BodyRecord}s, each with its own checksum, so that a start need not read them
 * entries  changes to backlogs
 * catalog  changes to the {@link Catalog}
 * padding  up to a multiple of 8 bytes
 * </pre>
 *
 * @param syncedEnd how much of the segment had been synced when this batch was written. A bad batch below a later
 *     one's mark is damage; any other is a torn tail
 * @param oldestSegment the oldest that is still needed. No segment is retired before a synced batch says so here
 * @param changesChecksum CRC32C of the entries and the catalog
 */
record BatchHeader(
        int bodyBytes, int entryBytes, int catalogBytes, int syncedEnd, int oldestSegment, int changesChecksum) {
    static final int BYTES = 36;
    static final int ALIGNMENT = 8;

    /** Reads the header that the buffer starts with, or returns null if it is not one written at this offset. */
    static @Nullable BatchHeader decode(ByteBuffer bytes, long salt, int offset) {
        if (bytes.remaining() < BYTES || bytes.getLong() != salt) {
            return null;
        }
        BatchHeader header = new BatchHeader(
                bytes.getInt(), bytes.getInt(), bytes.getInt(), bytes.getInt(), bytes.getInt(), bytes.getInt());
        return bytes.getInt() == header.encode(salt, offset).getInt(BYTES - Integer.BYTES) ? header : null;
    }

    /** The size of a batch with this much between its header and its padding. */
    static int padded(int contentBytes) {
        return (BYTES + contentBytes + ALIGNMENT - 1) & -ALIGNMENT;
    }

    ByteBuffer encode(long salt, int offset) {
        ByteBuffer bytes = ByteBuffer.allocate(BYTES).putLong(salt);
        bytes.putInt(bodyBytes).putInt(entryBytes).putInt(catalogBytes);
        bytes.putInt(syncedEnd).putInt(oldestSegment).putInt(changesChecksum).putInt(offset);
        CRC32C checksum = new CRC32C();
        checksum.update(bytes.array());
        return bytes.putInt(BYTES - Integer.BYTES, (int) checksum.getValue()).flip();
    }

    int batchBytes() {
        return padded(bodyBytes + entryBytes + catalogBytes);
    }
}

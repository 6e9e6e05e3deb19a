package io.dragoman.kernel.journal;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The start of one part of a batch. A batch is the unit that a crash keeps or loses whole, and has a part in each volume
 * that it touches.
 *
 * <pre>
 * header   the segment's salt (8), the five fields below (4 each), CRC32C of all that and of the part's position (4)
 * bodies   {@link BodyRecord}s, each in a {@link Frames frame} of its own, so that a start need not read them
 * changes  in one part only, a frame: the oldest segment needed (4), the size of the entry changes (4), those changes
 *          to backlogs, and the changes to the {@link Catalog}
 * padding  zeros up to a multiple of 8 bytes
 * </pre>
 *
 * No segment is retired before a synced batch says that it is no longer needed.
 *
 * @param number counts from 1 in each segment
 * @param syncedNumber the last batch of the segment that had been synced when this one was written. A bad batch up to a
 *     later one's mark is damage; any other is a torn tail
 * @param volumes one bit for each that has a part
 */
record BatchHeader(int number, int syncedNumber, int volumes, int bodyBytes, int changeBytes) {
    static final int BYTES = 32;
    static final int ALIGNMENT = 8;

    /** Reads the header that the buffer starts with, or returns null if it is not one written at this position. */
    static @Nullable BatchHeader decode(ByteBuffer bytes, long salt, long position) {
        return bytes.remaining() >= BYTES && bytes.getLong(0) == salt ? decodeAfterSalt(bytes, salt, position) : null;
    }

    /** Like {@link #decode}, but whatever the salt's place holds. */
    static @Nullable BatchHeader decodeAfterSalt(ByteBuffer bytes, long salt, long position) {
        if (bytes.remaining() < BYTES) {
            return null;
        }
        ByteBuffer in = bytes.duplicate().position(Long.BYTES);
        BatchHeader header = new BatchHeader(in.getInt(), in.getInt(), in.getInt(), in.getInt(), in.getInt());
        boolean possible = header.bodyBytes >= 0
                && header.changeBytes >= 0
                && (long) Position.offset(position) + header.bodyBytes + header.changeBytes
                        < Integer.MAX_VALUE - BYTES - ALIGNMENT;
        return possible && in.getInt() == header.encode(salt, position).getInt(BYTES - Integer.BYTES) ? header : null;
    }

    /** The size of a part with this much between its header and its padding. */
    static int padded(int contentBytes) {
        return (BYTES + contentBytes + ALIGNMENT - 1) & -ALIGNMENT;
    }

    ByteBuffer encode(long salt, long position) {
        ByteBuffer bytes = ByteBuffer.allocate(BYTES + Integer.BYTES).putLong(salt);
        bytes.putInt(number)
                .putInt(syncedNumber)
                .putInt(volumes)
                .putInt(bodyBytes)
                .putInt(changeBytes);
        CRC32C checksum = new CRC32C();
        checksum.update(bytes.putLong(position).array());
        return bytes.putInt(BYTES - Integer.BYTES, (int) checksum.getValue())
                .limit(BYTES)
                .rewind();
    }

    int partBytes() {
        return padded(bodyBytes + changeBytes);
    }
}

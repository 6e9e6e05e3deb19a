package io.dragoman.kernel.journal;

import io.dragoman.kernel.codec.ByteReader;
import io.dragoman.kernel.codec.ByteWriter;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Guards the records of one segment or checkpoint. Confined to one thread.
 *
 * <pre>
 * size (4)  checksum (4)  content  [authentication tag (16)]
 * </pre>
 *
 * The checksum is the CRC32C of what follows it, mixed with the position. Without that, a frame left at the same offset
 * from the file's earlier use would pass for one that a power cut tore.
 */
final class Frames {
    static final int HEADER_BYTES = 8;

    private final @Nullable Encryption encryption;
    private final CRC32C checksum = new CRC32C();

    Frames(@Nullable Encryption encryption) {
        this.encryption = encryption;
    }

    /** Starts a frame, whose content the caller then writes, and returns where. */
    static int begin(ByteWriter out) {
        int start = out.size();
        out.putFixedLong(0);
        return start;
    }

    /** Ends a frame, and returns its size. It must be {@link #seal sealed} before it is stored. */
    static int end(ByteWriter out, int start, int tagBytes) {
        int size = out.skip(tagBytes).size() - start;
        out.setFixedInt(start, size);
        return size;
    }

    int tagBytes() {
        return encryption == null ? 0 : Encryption.TAG_BYTES;
    }

    /** Encrypts and checksums all the writer's frames in place, once. The first is to be stored at this position. */
    void seal(ByteWriter frames, long position) {
        byte[] bytes = frames.array();
        int start = 0;
        while (start < frames.size()) {
            int size = frames.fixedIntAt(start);
            if (encryption != null) {
                encryption.encrypt(bytes, start + HEADER_BYTES, size - HEADER_BYTES, position + start);
            }
            frames.setFixedInt(start + Integer.BYTES, checksum(bytes, start, size, position + start));
            start += size;
        }
    }

    /** Whether the array is the frame that was stored at this position. */
    boolean isIntact(byte[] frame, long position) {
        ByteReader in = new ByteReader(frame);
        return frame.length >= HEADER_BYTES + tagBytes()
                && in.getFixedInt() == frame.length
                && in.getFixedInt() == checksum(frame, 0, frame.length, position);
    }

    /** Takes over the array and returns its content, or null if it is not the frame that was stored at this position. */
    @Nullable
    ByteReader open(byte[] frame, long position) {
        boolean good = isIntact(frame, position)
                && (encryption == null
                        || encryption.decrypt(frame, HEADER_BYTES, frame.length - HEADER_BYTES, position));
        return good ? new ByteReader(frame, HEADER_BYTES, frame.length - tagBytes()) : null;
    }

    private int checksum(byte[] bytes, int start, int size, long position) {
        checksum.reset();
        checksum.update(bytes, start + HEADER_BYTES, size - HEADER_BYTES);
        return (int) checksum.getValue() ^ Long.hashCode(position * 0x9E3779B97F4A7C15L);
    }
}

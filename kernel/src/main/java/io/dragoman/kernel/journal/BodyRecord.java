package io.dragoman.kernel.journal;

import io.dragoman.api.message.Message;
import io.dragoman.kernel.codec.ByteReader;
import io.dragoman.kernel.codec.ByteWriter;
import io.dragoman.kernel.codec.MessageCodec;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * Where one message is in the log, with all its variants. On disk it is its size (4), a checksum (4) and the message.
 *
 * <p>The checksum is the message's CRC32C mixed with the position. Without that, a record left at the same offset from
 * the file's earlier use would pass for one that a power cut tore.
 */
public record BodyRecord(long position, int size) {
    static final int HEADER_BYTES = 8;

    static BodyRecord append(ByteWriter out, long position, List<Message> variants) {
        int start = out.size();
        MessageCodec.write(out.putFixedInt(0).putFixedInt(0), variants);
        BodyRecord written = new BodyRecord(position, out.size() - start);
        out.setFixedInt(start, written.size);
        out.setFixedInt(start + Integer.BYTES, written.checksum(out.array(), start));
        return written;
    }

    /** Whether these are the bytes that were written here. */
    boolean isIntact(byte[] bytes) {
        ByteReader in = new ByteReader(bytes);
        return in.getFixedInt() == size && in.getFixedInt() == checksum(bytes, 0);
    }

    /** Takes over the bytes of an intact record. */
    static List<Message> decode(byte[] bytes) {
        ByteReader in = new ByteReader(bytes);
        in.getFixedInt();
        in.getFixedInt();
        return MessageCodec.read(in);
    }

    private int checksum(byte[] bytes, int start) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, start + HEADER_BYTES, size - HEADER_BYTES);
        return (int) checksum.getValue() ^ Long.hashCode(position * 0x9E3779B97F4A7C15L);
    }
}

package io.dragoman.kernel.journal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.dragoman.api.store.Store;
import io.dragoman.kernel.codec.ByteReader;
import io.dragoman.kernel.codec.ByteWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The start of a segment's file in each volume. A store creates a file with it atomically, so it is never torn.
 *
 * <pre>
 * "DRAGOMAN"  format version (4)  header size (4)  number (4)  salt (8)  previous batches (4)  key check (8)
 * this file's volume (1)  volume count (1)  each volume's name  zeros up to a multiple of 8  CRC32C of all that (4)
 * </pre>
 *
 * Every format must keep the first three fields and the checksum, by which a newer one is told from damage.
 *
 * @param salt a random number that starts each of this segment's batches, so that neither what is left from the file's
 *     earlier use nor a message's body can pass for one
 * @param previousBatches how many the segment before has. They were synced before this header was written
 * @param keyCheck tells the right key from a wrong one; 0 if the segment is not encrypted
 * @param volumes their names, in the order by which this segment's positions number them
 */
record SegmentHeader(int number, long salt, int previousBatches, long keyCheck, List<String> volumes) {
    static final int FORMAT_VERSION = 1;

    private static final byte[] MAGIC = "DRAGOMAN".getBytes(US_ASCII);
    private static final int FIELDS_OFFSET = 16;
    private static final int MAX_BYTES = 8192;

    /** Returns null if the file does not start with an intact header for this volume. A newer format is refused. */
    static @Nullable SegmentHeader read(Store.Reader file, int volume, String path) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(MAX_BYTES);
        file.read(bytes, 0);
        int size = bytes.getInt(FIELDS_OFFSET - Integer.BYTES);
        boolean intact = Arrays.equals(bytes.array(), 0, MAGIC.length, MAGIC, 0, MAGIC.length)
                && size > FIELDS_OFFSET
                && size <= bytes.position()
                && bytes.getInt(size - Integer.BYTES) == checksum(bytes.array(), size);
        int version = bytes.getInt(MAGIC.length);
        if (intact && version > FORMAT_VERSION) {
            throw new StoreException(
                    path + " is in store format " + version + ", and this Dragoman reads formats up to "
                            + FORMAT_VERSION + ". Run the newer Dragoman that wrote it; nothing was changed");
        }
        return intact && version == FORMAT_VERSION
                ? decode(new ByteReader(bytes.array(), FIELDS_OFFSET, size), volume)
                : null;
    }

    /** Where the first batch starts in a segment over these volumes. */
    static int sizeFor(List<String> volumes) {
        return new SegmentHeader(0, 0, 0, 0, volumes).encode(0).remaining();
    }

    ByteBuffer encode(int volume) {
        ByteWriter out = new ByteWriter().putRaw(MAGIC, 0, MAGIC.length);
        out.putFixedInt(FORMAT_VERSION).putFixedInt(0).putFixedInt(number).putFixedLong(salt);
        out.putFixedInt(previousBatches).putFixedLong(keyCheck).putByte(volume).putByte(volumes.size());
        volumes.forEach(out::putText);
        while (out.size() % BatchHeader.ALIGNMENT != Integer.BYTES) {
            out.putByte(0);
        }
        int size = out.size() + Integer.BYTES;
        out.setFixedInt(FIELDS_OFFSET - Integer.BYTES, size);
        return ByteBuffer.wrap(out.putFixedInt(checksum(out.array(), size)).toArray());
    }

    private static @Nullable SegmentHeader decode(ByteReader in, int volume) {
        int number = in.getFixedInt();
        long salt = in.getFixedLong();
        int previousBatches = in.getFixedInt();
        long keyCheck = in.getFixedLong();
        if (in.getByte() != volume) {
            return null;
        }
        List<String> volumes = Stream.generate(in::getText).limit(in.getByte()).toList();
        return new SegmentHeader(number, salt, previousBatches, keyCheck, volumes);
    }

    private static int checksum(byte[] header, int size) {
        CRC32C checksum = new CRC32C();
        checksum.update(header, 0, size - Integer.BYTES);
        return (int) checksum.getValue();
    }
}

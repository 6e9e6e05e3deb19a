package io.dragoman.kernel.journal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * The start of a segment file. It is synced before the file gets its name, so it is never torn.
 *
 * <pre>
 * "DRAGOMAN"  format version (4)  number (4)  salt (8)  previous end (4)  CRC32C of all that (4)
 * </pre>
 *
 * @param salt a random number that starts each of this segment's batches, so that neither what is left from the file's
 *     earlier use nor a message's body can pass for one
 * @param previousEnd where the batches of the segment before end. They were synced before this header was written
 */
record SegmentHeader(int number, long salt, int previousEnd) {
    static final int BYTES = 32;
    static final int FORMAT_VERSION = 1;

    private static final byte[] MAGIC = "DRAGOMAN".getBytes(US_ASCII);

    static SegmentHeader read(Disk.File file, int number, String path) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(BYTES);
        file.read(bytes, 0);
        if (!Arrays.equals(bytes.array(), 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
            throw StoreException.damaged(path, 0, "it does not start like a journal segment");
        }
        int version = bytes.clear().position(MAGIC.length).getInt();
        if (version > FORMAT_VERSION) {
            throw new StoreException(
                    path + " is in store format " + version + ", and this Dragoman reads formats up to "
                            + FORMAT_VERSION + ". Run the newer Dragoman that wrote it; nothing was changed");
        }
        SegmentHeader header = new SegmentHeader(bytes.getInt(), bytes.getLong(), bytes.getInt());
        if (!header.encode().equals(bytes.clear())) {
            throw StoreException.damaged(path, 0, "its header fails its checksum");
        }
        if (header.number != number) {
            throw StoreException.damaged(path, 0, "it holds segment " + header.number);
        }
        return header;
    }

    ByteBuffer encode() {
        ByteBuffer bytes = ByteBuffer.allocate(BYTES).put(MAGIC).putInt(FORMAT_VERSION);
        bytes.putInt(number).putLong(salt).putInt(previousEnd);
        CRC32C checksum = new CRC32C();
        checksum.update(bytes.array(), 0, bytes.position());
        return bytes.putInt((int) checksum.getValue()).flip();
    }
}

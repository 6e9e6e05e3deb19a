package io.dragoman.cluster.wire;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.store.Store;
import io.dragoman.kernel.store.Folders;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.zip.CRC32C;

/** A small file that holds one record: its format, the record, and a checksum of both. */
public final class Stored {
    private Stored() {}

    /** Replaces the file atomically, and durably. */
    public static void write(Path file, int format, Record value) throws IOException {
        Path draft = file.resolveSibling(file.getFileName() + ".new");
        Files.write(
                draft,
                encode(format, value),
                StandardOpenOption.CREATE,
                StandardOpenOption.TRUNCATE_EXISTING,
                StandardOpenOption.WRITE,
                StandardOpenOption.SYNC);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        Folders.sync(requireNonNull(file.toAbsolutePath().getParent()));
    }

    public static <T extends Record> T read(Path file, int format, Class<T> type) throws IOException {
        return decode(Files.readAllBytes(file), file.toString(), format, type);
    }

    public static <T extends Record> T read(Store store, String name, int format, Class<T> type) throws IOException {
        try (Store.Reader file = store.open(name)) {
            ByteBuffer content = ByteBuffer.allocate(Math.toIntExact(file.size()));
            file.read(content, 0);
            return decode(content.array(), store.describe(name), format, type);
        }
    }

    public static byte[] encode(int format, Record value) {
        Encoder out = new Encoder();
        out.bytes().putFixedInt(format);
        Codecs.of(value.getClass()).write(out, value);
        return out.bytes()
                .putFixedInt(checksum(out.bytes().array(), out.bytes().size()))
                .toArray();
    }

    /** Throws for damage or another format, and names the place. */
    public static <T extends Record> T decode(byte[] bytes, String place, int format, Class<T> type)
            throws IOException {
        int end = bytes.length - Integer.BYTES;
        if (end < Integer.BYTES || ByteBuffer.wrap(bytes).getInt(end) != checksum(bytes, end)) {
            throw new IOException(place + " is damaged");
        }
        Decoder in = new Decoder(bytes);
        int found = in.bytes().getFixedInt();
        if (found != format) {
            throw new IOException(
                    place + " is in format " + found + ", and this version reads " + format + ". Nothing was changed");
        }
        return Codec.of(type).read(in);
    }

    private static int checksum(byte[] bytes, int length) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, 0, length);
        return (int) checksum.getValue();
    }
}

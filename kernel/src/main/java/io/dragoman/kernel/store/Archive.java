package io.dragoman.kernel.store;

import io.dragoman.api.store.StoreUnavailableException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;

/** A folder that gets a copy of each segment before the journal lets go of it. Used by one thread at a time. */
final class Archive implements Closeable {
    private static final String UNFINISHED = "unfinished";
    private static final int BLOCK_BYTES = 1 << 20;
    // Enough of a segment's header to hold its number and salt.
    private static final int IDENTITY_BYTES = 32;

    private final Disk disk;

    Archive(Disk disk) {
        this.disk = disk;
    }

    /** That is durable on return. Another segment of the same name is never replaced. */
    void keep(String segment, Disk.File content) throws IOException {
        disk.delete(UNFINISHED);
        // Half a copy would take the last of a disk that the journal may share, again at every attempt.
        if (disk.freeBytes() < content.size()) {
            throw new StoreUnavailableException("no room in " + disk.describe("") + " for " + segment, null);
        }
        try (Disk.File copy = disk.create(UNFINISHED)) {
            ByteBuffer block = ByteBuffer.allocate((int) Math.min(BLOCK_BYTES, content.size()));
            for (long offset = 0; offset < content.size(); offset += block.capacity()) {
                content.read(block.clear(), offset);
                copy.write(block.flip(), offset);
            }
            copy.sync();
        }
        String name = segment;
        for (int clashes = 1; holdsAnother(name, content); clashes++) {
            name = segment + "." + clashes;
        }
        disk.rename(UNFINISHED, name);
        disk.syncNames();
    }

    @Override
    public void close() throws IOException {
        disk.close();
    }

    private boolean holdsAnother(String name, Disk.File content) throws IOException {
        try (Disk.File kept = disk.open(name)) {
            // A restored backup has the beginning of a segment, with the same header.
            return kept.size() != content.size() || !identity(kept).equals(identity(content));
        } catch (NoSuchFileException free) {
            return false;
        }
    }

    private static ByteBuffer identity(Disk.File file) throws IOException {
        ByteBuffer start = ByteBuffer.allocate(IDENTITY_BYTES);
        file.read(start, 0);
        return start.flip();
    }
}

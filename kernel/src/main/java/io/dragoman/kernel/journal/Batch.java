package io.dragoman.kernel.journal;

import io.dragoman.kernel.codec.ByteWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * A batch in memory; {@link BatchHeader} has its form on disk. The kernel's thread fills it, the writer's thread only
 * reads it, and after the sync it returns to the kernel's to be used again.
 */
final class Batch {
    private static final int REUSABLE_BYTES = 4 << 20;

    final ByteWriter bodies = new ByteWriter();
    final ByteWriter entries = new ByteWriter();
    final ByteWriter catalog = new ByteWriter();

    /** Touched by the kernel's thread alone. */
    final List<Runnable> afterSync = new ArrayList<>();

    long position;
    int oldestSegment;

    int contentBytes() {
        return bodies.size() + entries.size() + catalog.size();
    }

    long end() {
        return position + BatchHeader.padded(contentBytes());
    }

    BatchHeader header(int syncedEnd) {
        CRC32C checksum = new CRC32C();
        checksum.update(entries.array(), 0, entries.size());
        checksum.update(catalog.array(), 0, catalog.size());
        return new BatchHeader(
                bodies.size(), entries.size(), catalog.size(), syncedEnd, oldestSegment, (int) checksum.getValue());
    }

    /** Empties the batch, unless it has grown too large to be worth keeping. */
    boolean clearForReuse() {
        if (contentBytes() > REUSABLE_BYTES) {
            return false;
        }
        bodies.clear();
        entries.clear();
        catalog.clear();
        afterSync.clear();
        return true;
    }
}

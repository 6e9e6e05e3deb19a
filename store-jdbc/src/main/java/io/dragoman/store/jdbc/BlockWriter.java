package io.dragoman.store.jdbc;

import io.dragoman.api.store.Store;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Gathers writes, and commits them as one transaction at each sync. One thread at a time uses it. */
final class BlockWriter implements Store.Writer {
    // More than this between two syncs is committed early, which bounds both the heap and a transaction's time.
    private static final int MAX_PENDING_BYTES = 4 << 20;

    private final Lease lease;
    private final long fileId;
    private Blocks pending = new Blocks();
    private long pendingOffset;
    private long syncedBytes;
    /** Whether the table may have rows from {@link #pendingOffset} on. */
    private boolean mayOverlap;

    BlockWriter(Lease lease, long fileId, long headerBytes) {
        this.lease = lease;
        this.fileId = fileId;
        pendingOffset = headerBytes;
        syncedBytes = headerBytes;
    }

    @Override
    public void write(ByteBuffer from, long offset) throws IOException {
        if (offset != pendingOffset + pending.size()) {
            startAgainAt(offset);
        }
        while (from.hasRemaining()) {
            if (pending.size() >= MAX_PENDING_BYTES) {
                commit();
            }
            int length = Math.min(from.remaining(), MAX_PENDING_BYTES);
            pending.add(from.slice(from.position(), length));
            from.position(from.position() + length);
        }
    }

    @Override
    public void sync() throws IOException {
        commit();
        syncedBytes = pendingOffset;
    }

    @Override
    public void close() {}

    private void startAgainAt(long offset) throws IOException {
        if (offset != syncedBytes) {
            throw new IOException("a write at " + offset + " follows neither the last write nor the last sync");
        }
        pending = new Blocks();
        pendingOffset = offset;
        mayOverlap = true;
    }

    private void commit() throws IOException {
        boolean mustClear = mayOverlap;
        mayOverlap = true; // if it fails, it may yet have landed
        lease.change(sql -> {
            if (mustClear) {
                Blocks.deleteFrom(sql, fileId, pendingOffset);
            }
            pending.insert(sql, fileId, pendingOffset);
        });
        mayOverlap = false;
        pendingOffset += pending.size();
        pending = new Blocks();
    }
}

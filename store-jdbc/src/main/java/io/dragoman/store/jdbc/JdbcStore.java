package io.dragoman.store.jdbc;

import io.dragoman.api.store.Store;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Keeps files in the tables of the {@link Schema}. Any thread may use it. */
final class JdbcStore implements Store {
    // So that no statement comes near the time limit, however large the file.
    private static final long SWEEP_BYTES = 8 << 20;

    private final Database database;
    private final @Nullable Lease lease;
    private final AtomicBoolean closed = new AtomicBoolean();

    /** Takes over both. With no lease it can only be read. */
    JdbcStore(Database database, @Nullable Lease lease) {
        this.database = database;
        this.lease = lease;
    }

    @Override
    public List<String> list() throws IOException {
        List<String> names = new ArrayList<>();
        database.run(sql -> sql.forEach(
                row -> names.add(row.getString(1)), "SELECT name FROM dragoman_files WHERE name IS NOT NULL"));
        return names;
    }

    @Override
    public Writer create(String name, ByteBuffer header) throws IOException {
        Blocks first = new Blocks();
        first.add(header);
        AtomicLong fileId = new AtomicLong();
        lease().change(sql -> {
            unlink(sql, name);
            sql.execute("INSERT INTO dragoman_files (name) VALUES (?)", name);
            fileId.set(find(sql, name).orElseThrow());
            first.insert(sql, fileId.get(), 0);
        });
        return new BlockWriter(lease(), fileId.get(), first.size());
    }

    @Override
    public Reader open(String name) throws IOException {
        long fileId = database.ask(sql -> find(sql, name)).orElseThrow(() -> new NoSuchFileException(describe(name)));
        return new BlockReader(database, fileId);
    }

    /** It also clears away the blocks of replaced files, and of deletions that were cut short. */
    @Override
    public void delete(String name) throws IOException {
        List<Long> nameless = new ArrayList<>();
        lease().change(sql -> {
            unlink(sql, name);
            sql.forEach(row -> nameless.add(row.getLong(1)), "SELECT id FROM dragoman_files WHERE name IS NULL");
        });
        for (long fileId : nameless) {
            sweep(fileId);
        }
    }

    @Override
    public void requireHeld() throws IOException {
        lease().requireHeld();
    }

    @Override
    public String describe(String name) {
        return name.isEmpty() ? database.toString() : name + " in " + database;
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            if (lease != null) {
                lease.release();
            }
            database.close();
        }
    }

    private void sweep(long fileId) throws IOException {
        for (long end = new BlockReader(database, fileId).size(); end > 0; end -= SWEEP_BYTES) {
            long start = end - SWEEP_BYTES;
            lease().change(sql -> Blocks.deleteFrom(sql, fileId, start));
        }
        lease().change(sql -> sql.execute("DELETE FROM dragoman_files WHERE id = ?", fileId));
    }

    private Lease lease() throws IOException {
        if (lease == null) {
            throw new IOException(database + " was opened only to be read");
        }
        return lease;
    }

    private static OptionalLong find(Sql sql, String name) throws SQLException {
        return sql.number("SELECT id FROM dragoman_files WHERE name = ?", name);
    }

    private static void unlink(Sql sql, String name) throws SQLException {
        sql.execute("UPDATE dragoman_files SET name = NULL WHERE name = ?", name);
    }
}

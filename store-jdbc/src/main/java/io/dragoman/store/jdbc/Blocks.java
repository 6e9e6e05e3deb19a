package io.dragoman.store.jdbc;

import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Consecutive bytes of a file, copied and cut into the rows that they will be. Confined to one thread. */
final class Blocks {
    /** A read fetches whole blocks, so this is what it may fetch in vain at each end. */
    static final int MAX_BYTES = 64 << 10;

    private final List<byte[]> contents = new ArrayList<>();
    private long size;

    static void deleteFrom(Sql sql, long fileId, long offset) throws SQLException {
        sql.execute("DELETE FROM dragoman_blocks WHERE file_id = ? AND first_byte >= ?", fileId, offset);
    }

    long size() {
        return size;
    }

    void add(ByteBuffer from) {
        size += from.remaining();
        while (from.hasRemaining()) {
            byte[] content = new byte[Math.min(from.remaining(), MAX_BYTES)];
            from.get(content);
            contents.add(content);
        }
    }

    void insert(Sql sql, long fileId, long offset) throws SQLException {
        List<Object[]> rows = new ArrayList<>();
        long next = offset;
        for (byte[] content : contents) {
            rows.add(new Object[] {fileId, next, content});
            next += content.length;
        }
        sql.executeEach("INSERT INTO dragoman_blocks VALUES (?, ?, ?)", rows);
    }
}

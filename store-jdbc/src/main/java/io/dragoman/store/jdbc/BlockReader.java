package io.dragoman.store.jdbc;

import io.dragoman.api.store.Store;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Reads one file's committed blocks. It holds no connection between calls. */
final class BlockReader implements Store.Reader {
    // A driver holds a query's whole answer on the heap.
    private static final int MAX_QUERY_BYTES = 1 << 20;

    private static final String SIZE = """
            SELECT first_byte + OCTET_LENGTH(content) FROM dragoman_blocks
            WHERE file_id = ? ORDER BY first_byte DESC FETCH FIRST ROW ONLY""";
    private static final String RANGE = """
            SELECT first_byte, content FROM dragoman_blocks
            WHERE file_id = ? AND first_byte < ? AND first_byte >= (
                SELECT MAX(first_byte) FROM dragoman_blocks WHERE file_id = ? AND first_byte BETWEEN ? AND ?)
            ORDER BY first_byte""";

    private final Database database;
    private final long fileId;

    BlockReader(Database database, long fileId) {
        this.database = database;
        this.fileId = fileId;
    }

    @Override
    public long size() throws IOException {
        return database.ask(sql -> sql.number(SIZE, fileId)).orElse(0);
    }

    @Override
    public void read(ByteBuffer into, long offset) throws IOException {
        long next = offset;
        while (into.hasRemaining()) {
            ByteBuffer part = into.slice(into.position(), Math.min(into.remaining(), MAX_QUERY_BYTES));
            readPart(part, next);
            into.position(into.position() + part.position());
            next += part.position();
            if (part.hasRemaining()) {
                return;
            }
        }
    }

    @Override
    public void close() {}

    private void readPart(ByteBuffer part, long offset) throws IOException {
        long end = offset + part.remaining();
        database.run(sql -> sql.forEach(
                row -> copy(row, part, offset), RANGE, fileId, end, fileId, offset - Blocks.MAX_BYTES, offset));
    }

    /** After a missing row nothing more is copied, so the file seems to end there and the broker reports it. */
    private static void copy(ResultSet row, ByteBuffer part, long offset) throws SQLException {
        byte[] content = row.getBytes(2);
        long skipped = offset + part.position() - row.getLong(1);
        if (skipped >= 0 && skipped < content.length) {
            part.put(content, (int) skipped, Math.min(part.remaining(), content.length - (int) skipped));
        }
    }
}

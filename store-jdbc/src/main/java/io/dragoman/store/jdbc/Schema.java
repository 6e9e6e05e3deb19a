package io.dragoman.store.jdbc;

import java.sql.SQLException;
import java.util.List;
import java.util.OptionalLong;

/**
 * The three tables.
 *
 * <pre>
 * dragoman_store   one row: the schema's version, and the {@link Lease}
 * dragoman_files   a number for each name. A file whose name is null has been deleted, and its blocks are still to go
 * dragoman_blocks  the files' bytes, in pieces that neither overlap nor leave gaps
 * </pre>
 */
final class Schema {
    static final int VERSION = 1;

    private static final List<String> TABLES = List.of("""
            CREATE TABLE IF NOT EXISTS dragoman_files (
                id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY, name VARCHAR(64) UNIQUE)""", """
            CREATE TABLE IF NOT EXISTS dragoman_blocks (
                file_id BIGINT, first_byte BIGINT, content BYTEA NOT NULL, PRIMARY KEY (file_id, first_byte))""", """
            CREATE TABLE IF NOT EXISTS dragoman_store (
                id INTEGER PRIMARY KEY, schema_version INTEGER NOT NULL,
                token BIGINT NOT NULL, changes BIGINT NOT NULL, expires TIMESTAMP WITH TIME ZONE)""");

    private Schema() {}

    static void createIfAbsent(Sql sql, Dialect dialect) throws SQLException {
        executeAll(sql, dialect.beforeCreation());
        if (!isPresent(sql)) {
            executeAll(sql, TABLES);
            executeAll(sql, dialect.afterCreation());
            sql.execute("INSERT INTO dragoman_store VALUES (1, ?, 0, 0, NULL)", VERSION);
        }
    }

    static void requirePresent(Sql sql) throws SQLException {
        if (!isPresent(sql)) {
            throw new SQLException("no broker has used this database");
        }
    }

    /** Throws if it is of another version. */
    private static boolean isPresent(Sql sql) throws SQLException {
        OptionalLong table = sql.number("""
                SELECT 1 FROM information_schema.tables
                WHERE LOWER(table_name) = 'dragoman_store' AND table_schema = CURRENT_SCHEMA""");
        OptionalLong version = table.isEmpty() ? table : sql.number("SELECT schema_version FROM dragoman_store");
        if (version.isPresent() && version.getAsLong() != VERSION) {
            throw new SQLException("its tables are of version " + version.getAsLong() + ", and this broker knows only "
                    + VERSION + ". Use a newer Dragoman. Nothing was changed");
        }
        return version.isPresent();
    }

    private static void executeAll(Sql sql, List<String> statements) throws SQLException {
        for (String statement : statements) {
            sql.execute(statement);
        }
    }
}

package io.dragoman.store.jdbc;

import io.dragoman.api.store.Store;
import io.dragoman.api.store.StoreProvider;
import java.io.IOException;
import java.util.Optional;

/** A database and the login for it. Between calls it keeps no connection. */
record DatabaseLocation(Dialect dialect, String url, String user, String password) implements StoreProvider.Location {
    @Override
    public Optional<Store> tryAcquire() throws IOException {
        Database database = Database.tryOpen(this, true);
        if (database == null) {
            return Optional.empty();
        }
        Lease lease = null;
        try {
            database.run(dialect::requireDurable);
            database.run(sql -> Schema.createIfAbsent(sql, dialect));
            lease = Lease.tryTake(database);
            return lease == null ? Optional.empty() : Optional.of(new JdbcStore(database, lease));
        } finally {
            if (lease == null) {
                database.close();
            }
        }
    }

    @Override
    public Store openToRead() throws IOException {
        Database database = Database.tryOpen(this, false);
        if (database == null) {
            throw new IOException(this + " is an embedded database that another process has open. Stop that one first");
        }
        try {
            database.run(Schema::requirePresent);
            return new JdbcStore(database, null);
        } catch (IOException unusable) {
            database.close();
            throw unusable;
        }
    }

    /** The URL without its parameters. */
    @Override
    public String toString() {
        return url.replaceFirst("(?s)[?;].*", "");
    }
}

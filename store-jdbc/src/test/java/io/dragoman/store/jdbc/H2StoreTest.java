package io.dragoman.store.jdbc;

import io.dragoman.api.store.StoreProvider.Location;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class H2StoreTest extends DatabaseContract {
    @TempDir
    Path folder;

    @Override
    Location newLocation() {
        return new DatabaseLocation(Dialect.H2, "jdbc:h2:" + folder.resolve("broker"), "broker", "its-own");
    }
}

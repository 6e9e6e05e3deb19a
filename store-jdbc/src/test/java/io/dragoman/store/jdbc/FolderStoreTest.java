package io.dragoman.store.jdbc;

import io.dragoman.api.store.Store;
import io.dragoman.api.store.StoreProvider.Location;
import io.dragoman.kernel.store.FolderStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.io.TempDir;

class FolderStoreTest extends LastingStoreContract {
    @TempDir
    Path folder;

    @Override
    Location newLocation() {
        return new Location() {
            @Override
            public Optional<Store> tryAcquire() throws IOException {
                return FolderStore.tryAcquire(folder, 0, null);
            }

            @Override
            public Store openToRead() throws IOException {
                return FolderStore.openToRead(folder);
            }
        };
    }

    /** One process cannot hold a folder twice, so this does to the lock what another process would. */
    @Override
    Store usurp() throws IOException {
        Files.delete(folder.resolve("lock"));
        Files.createFile(folder.resolve("lock"));
        return location.openToRead();
    }
}

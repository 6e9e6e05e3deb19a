package io.dragoman.kernel.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.api.store.Store;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocalDiskTest {
    @TempDir
    Path folder;

    @Test
    void aDataFolderHasOneUserAtATime() throws IOException {
        Path data = folder.resolve("made/on/demand");
        LocalDisk first = LocalDisk.tryLock(data);
        assertThat(LocalDisk.tryLock(data)).isNull();

        first.close();
        LocalDisk.tryLock(data).close();
    }

    @Test
    void aFileInTheWayIsNamed() throws IOException {
        Path file = Files.createFile(folder.resolve("data"));

        assertThatThrownBy(() -> LocalDisk.tryLock(file))
                .isInstanceOf(FileAlreadyExistsException.class)
                .hasMessage(file.toString());
    }

    @Test
    void aReadLargerThanOneCallStopsOnlyAtTheEndOfTheFile() throws IOException {
        byte[] written = new byte[3 << 20];
        new Random(1).nextBytes(written);
        ByteBuffer read = ByteBuffer.allocate(4 << 20);
        try (LocalDisk disk = LocalDisk.tryLock(folder);
                Disk.File file = disk.create("f")) {
            file.write(ByteBuffer.wrap(written), 5);
            file.read(read, 5);
        }
        assertThat(read.flip()).isEqualTo(ByteBuffer.wrap(written));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBrokerWhoseLockIsDeletedOrTakenChangesNothingMore(boolean deleted) throws IOException {
        try (Store store = FolderStore.tryAcquire(folder, 0, null).orElseThrow();
                Store.Writer file = store.create("f", ByteBuffer.allocate(1))) {
            if (deleted) {
                Files.delete(folder.resolve("lock"));
            } else {
                Files.write(folder.resolve("lock"), new byte[8]);
            }

            assertThatThrownBy(() -> file.write(ByteBuffer.allocate(1), 1)).hasMessageContaining("has lost its lock");
            assertThatThrownBy(file::sync).hasMessageContaining("has lost its lock");
            assertThatThrownBy(() -> store.delete("f")).hasMessageContaining("has lost its lock");
            assertThatThrownBy(() -> store.create("g", ByteBuffer.allocate(1)))
                    .hasMessageContaining("has lost its lock");
            assertThat(folder.resolve("journal/f")).hasSize(1);
            assertThat(store.list()).containsExactly("f");
        }
    }

    @Test
    void aFolderThatIsOpenToBeReadCannotBeChanged() throws IOException {
        FolderStore.tryAcquire(folder, 0, null).orElseThrow().close();
        try (Store store = FolderStore.openToRead(folder)) {
            assertThatThrownBy(() -> store.create("f", ByteBuffer.allocate(1))).hasMessageContaining("to be read only");
        }
    }
}

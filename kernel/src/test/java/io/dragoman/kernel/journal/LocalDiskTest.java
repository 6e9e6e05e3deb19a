package io.dragoman.kernel.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalDiskTest {
    @TempDir
    Path folder;

    @Test
    void aDataFolderHasOneUserAtATime() throws IOException {
        Path data = folder.resolve("made/on/demand");
        LocalDisk first = LocalDisk.lock(data);

        assertThatThrownBy(() -> LocalDisk.lock(data)).hasMessageContaining("is locked by another broker");
        first.close();
        LocalDisk.lock(data).close();
    }

    @Test
    void aFileInTheWayIsNamed() throws IOException {
        Path file = Files.createFile(folder.resolve("data"));

        assertThatThrownBy(() -> LocalDisk.lock(file))
                .isInstanceOf(StoreException.class)
                .hasMessage("cannot use the data folder %s: a file is in the way at %s", file, file);
    }

    @Test
    void aReadLargerThanOneCallStopsOnlyAtTheEndOfTheFile() throws IOException {
        byte[] written = new byte[3 << 20];
        new Random(1).nextBytes(written);
        ByteBuffer read = ByteBuffer.allocate(4 << 20);
        try (LocalDisk disk = LocalDisk.lock(folder);
                Disk.File file = disk.create("f")) {
            file.write(ByteBuffer.wrap(written), 5);
            file.read(read, 5);
        }

        assertThat(read.flip()).isEqualTo(ByteBuffer.wrap(written));
    }
}

package io.dragoman.kernel.store;

import static java.nio.file.StandardOpenOption.READ;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** Makes changes to folders durable. */
public final class Folders {
    private static final boolean CAN_SYNC = !System.getProperty("os.name", "").startsWith("Windows");

    private Folders() {}

    public static Path createDurably(Path folder) throws IOException {
        Path parent = folder.getParent();
        if (parent != null && !Files.isDirectory(folder)) {
            createDurably(parent);
            Files.createDirectories(folder);
            sync(parent);
        }
        return folder;
    }

    public static void sync(Path folder) throws IOException {
        if (CAN_SYNC) {
            try (FileChannel channel = FileChannel.open(folder, READ)) {
                channel.force(true);
            }
        }
    }
}

package io.dragoman.server.storage;

import io.dragoman.kernel.journal.StoreException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.Stream;

/** A file or folder that is made beside its place and gets its name only when whole. Only its owner may read it. */
public final class Draft implements Closeable {
    private static final boolean FOLDERS_SYNC =
            !System.getProperty("os.name", "").startsWith("Windows");

    private final Path target;
    private final Path path;

    private Draft(Path target, boolean isFolder) {
        if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
            throw new StoreException(target + " exists already. Name one that does not. Nothing was changed");
        }
        this.target = target.toAbsolutePath();
        String prefix = this.target.getFileName() + ".unfinished-";
        try {
            path = isFolder ? Files.createTempDirectory(parent(), prefix) : Files.createTempFile(parent(), prefix, "");
        } catch (IOException e) {
            throw new StoreException("cannot write to " + parent(), e);
        }
    }

    public static Draft ofFile(Path target) {
        return new Draft(target, false);
    }

    public static Draft ofFolder(Path target) {
        return new Draft(target, true);
    }

    /** Where to write. */
    public Path path() {
        return path;
    }

    /** Gives it its name, durably. Its content must have been synced. */
    public void publish() throws IOException {
        Files.move(path, target);
        if (FOLDERS_SYNC) {
            try (FileChannel folder = FileChannel.open(parent())) {
                folder.force(true);
            }
        }
    }

    /** Deletes it unless it was published. */
    @Override
    public void close() throws IOException {
        if (Files.exists(path)) {
            try (Stream<Path> parts = Files.walk(path)) {
                for (Path part : parts.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(part);
                }
            }
        }
    }

    private Path parent() {
        return Objects.requireNonNull(target.getParent());
    }
}

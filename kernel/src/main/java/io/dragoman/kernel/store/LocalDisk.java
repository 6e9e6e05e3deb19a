package io.dragoman.kernel.store;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.dragoman.api.store.StoreUnavailableException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code journal} folder inside a data folder. It changes nothing unless it holds the {@code lock} beside that. */
final class LocalDisk implements Disk {
    // The JDK keeps a native buffer for each thread as large as the largest heap buffer that it ever read or wrote.
    private static final int MAX_CALL_BYTES = 1 << 20;
    private static final int NEARLY_NOTHING_BYTES = 2 << 20;

    private final Path folder;
    private final @Nullable FolderLock lock;

    private LocalDisk(Path folder, @Nullable FolderLock lock) {
        this.folder = folder;
        this.lock = lock;
    }

    /** Creates the folders that are missing and takes the lock, or returns null while another broker has that. */
    static @Nullable LocalDisk tryLock(Path dataFolder) throws IOException {
        Path folder = Folders.createDurably(journalIn(dataFolder)).toRealPath();
        FolderLock lock = FolderLock.tryAcquire(folder.resolveSibling("lock"));
        return lock == null ? null : new LocalDisk(folder, lock);
    }

    static LocalDisk toRead(Path dataFolder) throws IOException {
        return new LocalDisk(journalIn(dataFolder).toRealPath(), null);
    }

    @Override
    public List<String> list() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> folder.relativize(file).toString()).toList();
        }
    }

    @Override
    public File open(String name) throws IOException {
        OpenOption[] access = lock == null ? new OpenOption[] {READ} : new OpenOption[] {READ, WRITE};
        return new LocalFile(FileChannel.open(folder.resolve(name), access));
    }

    @Override
    public File create(String name) throws IOException {
        return new LocalFile(change(() -> FileChannel.open(folder.resolve(name), CREATE_NEW, READ, WRITE)));
    }

    @Override
    public void rename(String from, String to) throws IOException {
        change(() -> Files.move(folder.resolve(from), folder.resolve(to), StandardCopyOption.ATOMIC_MOVE));
    }

    @Override
    public void delete(String name) throws IOException {
        change(() -> Files.deleteIfExists(folder.resolve(name)));
    }

    @Override
    public void syncNames() throws IOException {
        Folders.sync(folder);
        requireLock();
    }

    @Override
    public long freeBytes() {
        // Some file systems do not say, which reads as a size of zero.
        java.io.File place = folder.toFile();
        return place.getTotalSpace() == 0 ? Long.MAX_VALUE : place.getUsableSpace();
    }

    @Override
    public String describe(String name) {
        return folder.resolve(name).toString();
    }

    @Override
    public void close() throws IOException {
        if (lock != null) {
            lock.close();
        }
    }

    private static Path journalIn(Path dataFolder) {
        return dataFolder.toAbsolutePath().resolve("journal");
    }

    @Override
    public void requireLock() throws IOException {
        if (lock == null) {
            throw new IOException(folder + " is open to be read only");
        }
        lock.require();
    }

    // Java gives no error number, and the system's text may be translated, so the free space is asked too.
    private <T> T change(Change<T> change) throws IOException {
        requireLock();
        try {
            return change.make();
        } catch (IOException e) {
            if (String.valueOf(e.getMessage()).matches("(?is).*(no space|enough space|quota).*")
                    || freeBytes() < NEARLY_NOTHING_BYTES) {
                throw new StoreUnavailableException("no room in " + folder + ": " + e.getMessage(), e);
            }
            throw e;
        }
    }

    private static ByteBuffer nextPart(ByteBuffer buffer) {
        return buffer.slice(buffer.position(), Math.min(buffer.remaining(), MAX_CALL_BYTES));
    }

    private interface Change<T> {
        T make() throws IOException;
    }

    private final class LocalFile implements File {
        private final FileChannel channel;

        LocalFile(FileChannel channel) {
            this.channel = channel;
        }

        @Override
        public long size() throws IOException {
            return channel.size();
        }

        @Override
        public void read(ByteBuffer into, long offset) throws IOException {
            long zero = offset - into.position();
            while (into.hasRemaining()) {
                int read = channel.read(nextPart(into), zero + into.position());
                if (read < 0) {
                    return;
                }
                into.position(into.position() + read);
            }
        }

        @Override
        public void write(ByteBuffer from, long offset) throws IOException {
            long zero = offset - from.position();
            while (from.hasRemaining()) {
                int written = change(() -> channel.write(nextPart(from), zero + from.position()));
                from.position(from.position() + written);
            }
        }

        // The lock is checked afterwards: what a new holder may not have seen must not be confirmed.
        @Override
        public void sync() throws IOException {
            channel.force(false);
            requireLock();
        }

        @Override
        public void truncate(long size) throws IOException {
            change(() -> channel.truncate(size));
        }

        @Override
        public void close() throws IOException {
            channel.close();
        }
    }
}

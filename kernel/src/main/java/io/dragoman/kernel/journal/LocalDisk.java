package io.dragoman.kernel.journal;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The journal's folder inside a data folder, which it keeps locked against other brokers until it is closed. */
public final class LocalDisk implements Disk {
    private static final boolean FOLDERS_SYNC =
            !System.getProperty("os.name", "").startsWith("Windows");

    // The JDK keeps a native buffer for each thread as large as the largest heap buffer that it ever read into.
    private static final int MAX_READ_BYTES = 1 << 20;

    // Closing any descriptor of a file drops the whole process's lock on it, so a second one must never be opened.
    private static final Set<Path> LOCKED_BY_THIS_PROCESS = ConcurrentHashMap.newKeySet();

    private final Path folder;
    private final FileChannel lock;

    private LocalDisk(Path folder, FileChannel lock) {
        this.folder = folder;
        this.lock = lock;
    }

    /** Creates the folders that are missing and takes the lock, or throws {@link StoreException}. */
    public static LocalDisk lock(Path dataFolder) {
        try {
            Path folder = createDurably(dataFolder.toAbsolutePath().resolve("journal"))
                    .toRealPath();
            if (LOCKED_BY_THIS_PROCESS.add(folder)) {
                FileChannel lock = null;
                try {
                    lock = FileChannel.open(folder.resolveSibling("lock"), CREATE, WRITE);
                    if (lock.tryLock() != null) {
                        return new LocalDisk(folder, lock);
                    }
                    lock.close();
                } finally {
                    if (lock == null || !lock.isOpen()) {
                        LOCKED_BY_THIS_PROCESS.remove(folder);
                    }
                }
            }
        } catch (IOException e) {
            throw new StoreException("cannot use the data folder " + dataFolder, e);
        }
        throw new StoreException("the data folder " + dataFolder
                + " is locked by another broker. Stop that one, or give this one another folder");
    }

    private static Path createDurably(Path folder) throws IOException {
        Path parent = folder.getParent();
        if (parent != null && !Files.isDirectory(folder)) {
            createDurably(parent);
            Files.createDirectories(folder);
            sync(parent);
        }
        return folder;
    }

    private static void sync(Path folder) throws IOException {
        if (FOLDERS_SYNC) {
            try (FileChannel channel = FileChannel.open(folder, READ)) {
                channel.force(true);
            }
        }
    }

    @Override
    public List<String> list() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> folder.relativize(file).toString()).toList();
        }
    }

    @Override
    public File open(String name) throws IOException {
        return new LocalFile(FileChannel.open(folder.resolve(name), READ, WRITE));
    }

    @Override
    public File create(String name) throws IOException {
        return new LocalFile(FileChannel.open(folder.resolve(name), CREATE_NEW, READ, WRITE));
    }

    @Override
    public void rename(String from, String to) throws IOException {
        Files.move(folder.resolve(from), folder.resolve(to), StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void delete(String name) throws IOException {
        Files.deleteIfExists(folder.resolve(name));
    }

    @Override
    public void syncNames() throws IOException {
        sync(folder);
    }

    @Override
    public String describe(String name) {
        return folder.resolve(name).toString();
    }

    @Override
    public void close() throws IOException {
        if (lock.isOpen()) {
            lock.close();
            LOCKED_BY_THIS_PROCESS.remove(folder);
        }
    }

    private record LocalFile(FileChannel channel) implements File {
        @Override
        public long size() throws IOException {
            return channel.size();
        }

        @Override
        public void read(ByteBuffer into, long offset) throws IOException {
            long next = offset;
            while (into.hasRemaining()) {
                int read = channel.read(into.slice(into.position(), Math.min(into.remaining(), MAX_READ_BYTES)), next);
                if (read < 0) {
                    return;
                }
                into.position(into.position() + read);
                next += read;
            }
        }

        @Override
        public void write(ByteBuffer from, long offset) throws IOException {
            long next = offset;
            while (from.hasRemaining()) {
                next += channel.write(from, next);
            }
        }

        @Override
        public void sync() throws IOException {
            channel.force(false);
        }

        @Override
        public void close() throws IOException {
            channel.close();
        }
    }
}

package io.dragoman.cluster.raft;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.store.Store;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.ratis.util.FileUtils;

/**
 * One replica's copy of a store's files. They need no sync, since the log has all that came after the last snapshot, and
 * a start makes them afresh from that. One thread changes them; any may read.
 */
final class ReplicaFiles implements Closeable {
    // A journal writes to a segment and perhaps a checkpoint at a time.
    private static final int MAX_OPEN = 4;
    // The JDK keeps a native buffer for each thread as large as the largest heap buffer that it ever read.
    private static final int MAX_READ_BYTES = 1 << 20;

    private final Path folder;
    private final Map<String, FileChannel> openLongestUnusedFirst = new LinkedHashMap<>(8, 0.75f, true);
    private final Set<String> unsynced = ConcurrentHashMap.newKeySet();

    ReplicaFiles(Path folder) {
        this.folder = folder;
    }

    Path path(String name) {
        if (!name.matches("[A-Za-z0-9-][A-Za-z0-9.-]{0,63}")) {
            throw new IllegalArgumentException("a store has no file named " + name);
        }
        return folder.resolve(name);
    }

    List<String> list() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> folder.relativize(file).toString()).toList();
        }
    }

    long freeBytes() {
        return folder.toFile().getUsableSpace();
    }

    /** A snapshot may share the file that this replaces, so that one is never written to. */
    void create(String name, Bytes header) throws IOException {
        delete(name);
        keepOpen(name, FileChannel.open(path(name), CREATE_NEW, WRITE));
        write(name, 0, header);
    }

    void write(String name, long offset, Bytes content) throws IOException {
        FileChannel file = openLongestUnusedFirst.get(name);
        if (file == null) {
            if (!Files.exists(path(name))) {
                return; // A write that was never synced may come after its file's deletion.
            }
            file = keepOpen(name, FileChannel.open(path(name), WRITE));
        }
        ByteBuffer rest = ByteBuffer.wrap(content.array(), content.offset(), content.length());
        while (rest.hasRemaining()) {
            file.write(rest, offset + content.length() - rest.remaining());
        }
        unsynced.add(name);
    }

    void delete(String name) throws IOException {
        FileChannel file = openLongestUnusedFirst.remove(name);
        if (file != null) {
            file.close();
        }
        Files.deleteIfExists(path(name));
    }

    /**
     * Syncs the files that have been written to.
     *
     * @param forGood true on the thread that changes them. Any other only saves that one from waiting long
     */
    void sync(boolean forGood) throws IOException {
        for (String name : List.copyOf(unsynced)) {
            try (FileChannel file = FileChannel.open(path(name), WRITE)) {
                file.force(true);
            } catch (NoSuchFileException deleted) {
                // There is nothing left to keep.
            }
            if (forGood) {
                unsynced.remove(name);
            }
        }
    }

    void clear() throws IOException {
        close();
        unsynced.clear();
        FileUtils.deleteFully(folder);
        Files.createDirectories(folder);
    }

    Store.Reader open(String name) throws IOException {
        FileChannel file = FileChannel.open(path(name), READ);
        return new Store.Reader() {
            @Override
            public long size() throws IOException {
                return file.size();
            }

            @Override
            public void read(ByteBuffer into, long offset) throws IOException {
                for (long at = offset; into.hasRemaining(); ) {
                    int count = file.read(into.slice(into.position(), Math.min(into.remaining(), MAX_READ_BYTES)), at);
                    if (count < 0) {
                        return;
                    }
                    into.position(into.position() + count);
                    at += count;
                }
            }

            @Override
            public void close() throws IOException {
                file.close();
            }
        };
    }

    @Override
    public void close() throws IOException {
        for (FileChannel file : openLongestUnusedFirst.values()) {
            file.close();
        }
        openLongestUnusedFirst.clear();
    }

    private FileChannel keepOpen(String name, FileChannel file) throws IOException {
        if (openLongestUnusedFirst.size() == MAX_OPEN) {
            String oldest = openLongestUnusedFirst.keySet().iterator().next();
            requireNonNull(openLongestUnusedFirst.remove(oldest)).close();
        }
        openLongestUnusedFirst.put(name, file);
        return file;
    }
}

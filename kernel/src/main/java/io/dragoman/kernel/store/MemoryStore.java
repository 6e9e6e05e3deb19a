package io.dragoman.kernel.store;

import io.dragoman.api.store.Store;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The store of type {@code memory}: it is on the heap, and gone with the process. Give its journal a maximum size. */
public final class MemoryStore implements Store {
    // Well below the size at which a collector treats an array specially.
    private static final int BLOCK_BYTES = 32 << 10;

    private final Map<String, Content> files = new ConcurrentHashMap<>();

    @Override
    public List<String> list() {
        return List.copyOf(files.keySet());
    }

    @Override
    public Writer create(String name, ByteBuffer header) {
        Content file = new Content();
        file.write(header, 0);
        files.put(name, file);
        return file;
    }

    @Override
    public Reader open(String name) throws NoSuchFileException {
        Content file = files.get(name);
        if (file == null) {
            throw new NoSuchFileException(describe(name));
        }
        return file;
    }

    @Override
    public void delete(String name) {
        files.remove(name);
    }

    @Override
    public String describe(String name) {
        return name.isEmpty() ? "the memory store" : name + " in the memory store";
    }

    @Override
    public void close() {}

    private static final class Content implements Reader, Writer {
        private final List<byte[]> blocks = new ArrayList<>();
        private long size;

        @Override
        public synchronized long size() {
            return size;
        }

        @Override
        public synchronized void read(ByteBuffer into, long offset) {
            long next = offset;
            while (into.hasRemaining() && next < size) {
                int start = (int) (next % BLOCK_BYTES);
                int length = (int) Math.min(Math.min(into.remaining(), BLOCK_BYTES - start), size - next);
                into.put(blocks.get((int) (next / BLOCK_BYTES)), start, length);
                next += length;
            }
        }

        @Override
        public synchronized void write(ByteBuffer from, long offset) {
            size = Math.max(size, offset + from.remaining());
            while ((long) blocks.size() * BLOCK_BYTES < size) {
                blocks.add(new byte[BLOCK_BYTES]);
            }
            long next = offset;
            while (from.hasRemaining()) {
                int start = (int) (next % BLOCK_BYTES);
                int length = Math.min(from.remaining(), BLOCK_BYTES - start);
                from.get(blocks.get((int) (next / BLOCK_BYTES)), start, length);
                next += length;
            }
        }

        @Override
        public void sync() {}

        @Override
        public void close() {}
    }
}

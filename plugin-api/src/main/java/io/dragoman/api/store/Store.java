package io.dragoman.api.store;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Keeps a broker's journal: named files of bytes, each written once from front to back. The broker does the rest, so
 * checksums, compaction, compression and encryption work the same in every store.
 *
 * <p>Several threads call a store, and may block in it. A reader or writer is used by one thread at a time. Buffers are
 * borrowed for the call.
 *
 * <p>A {@link StoreUnavailableException} makes the broker try again. Any other exception stops it. Once another broker
 * may have taken the store over, nothing that changes it may succeed.
 */
public interface Store extends Closeable {
    /** The names of the files, in any order. A name has at most 64 characters: letters, digits, dots and hyphens. */
    List<String> list() throws IOException;

    /** Makes a file that starts with these bytes, in place of any of that name. That is atomic, and durable on return. */
    Writer create(String name, ByteBuffer header) throws IOException;

    /** Opens a file, which may still be growing, or throws {@link java.nio.file.NoSuchFileException}. */
    Reader open(String name) throws IOException;

    /** Removes a file if it exists. That is durable on return. */
    void delete(String name) throws IOException;

    /** How much more would fit. Producers are held back before it runs out. */
    default long freeBytes() throws IOException {
        return Long.MAX_VALUE;
    }

    /** Throws if another broker is known to have taken the store. It is asked twice a second, so keep it cheap. */
    default void requireHeld() throws IOException {}

    /** Where a file is, for a message to the operator, so without a secret. The empty name is the store itself. */
    String describe(String name);

    /** Lets another broker have the store. */
    @Override
    void close() throws IOException;

    /** Reads one file. Whatever follows the synced bytes may be anything, and the broker never relies on it. */
    interface Reader extends Closeable {
        /** At least as much as has been synced. */
        long size() throws IOException;

        /** Fills the buffer from this offset, or stops short at the end of the file. */
        void read(ByteBuffer into, long offset) throws IOException;
    }

    /**
     * Adds to one file. After a {@link StoreUnavailableException}, the broker repeats its writes from the end of the last
     * sync that returned, whether or not they had reached the store.
     */
    interface Writer extends Closeable {
        /** Takes all that the buffer has left. It need not be kept, or be readable, until the next sync. */
        void write(ByteBuffer from, long offset) throws IOException;

        /** Makes what was written durable. Senders are told that their messages are safe when it returns. */
        void sync() throws IOException;
    }
}

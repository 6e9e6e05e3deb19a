package io.dragoman.kernel.store;

import io.dragoman.api.store.Store;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/**
 * One folder of files: all that a {@link FolderStore} asks of a file system. It may be called from several threads.
 *
 * <p>A power cut may keep any part of what was not synced, in any order. It does not harm bytes that were. A
 * change that finds no room throws {@link io.dragoman.api.store.StoreUnavailableException}; a sync never does.
 */
public interface Disk extends Closeable {
    /** The names of the files. */
    List<String> list() throws IOException;

    /** Opens a file that exists. */
    File open(String name) throws IOException;

    /** Creates and opens a file that does not exist. */
    File create(String name) throws IOException;

    /** Gives a file a name, in place of any that has it, atomically. */
    void rename(String from, String to) throws IOException;

    void delete(String name) throws IOException;

    /** Makes what was created, renamed and deleted so far durable. */
    void syncNames() throws IOException;

    long freeBytes() throws IOException;

    /** Throws if its lock is lost. */
    default void requireLock() throws IOException {}

    /** Where a file is, for a message to the operator. The empty name is the folder itself. */
    String describe(String name);

    /** An open file, used by one thread at a time. */
    interface File extends Store.Reader, Store.Writer {
        /** Gives back the space past this size. */
        void truncate(long size) throws IOException;
    }
}

package io.dragoman.kernel.journal;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * One folder of files: all that the journal asks of a file system. It may be called from several threads.
 *
 * <p>A power cut may keep any part of what was not synced, in any order. It does not harm bytes that were.
 */
public interface Disk extends Closeable {
    /** The names of the files. */
    List<String> list() throws IOException;

    /** Opens a file that exists. */
    File open(String name) throws IOException;

    /** Creates and opens a file that does not exist. */
    File create(String name) throws IOException;

    /** Gives a file a name that is free, atomically. */
    void rename(String from, String to) throws IOException;

    void delete(String name) throws IOException;

    /** Makes what was created, renamed and deleted so far durable. */
    void syncNames() throws IOException;

    /** Where a file is, for a message to the operator. The empty name is the folder itself. */
    String describe(String name);

    /** An open file, used by one thread at a time. */
    interface File extends Closeable {
        long size() throws IOException;

        /** Fills the buffer from this offset, or stops short at the end of the file. */
        void read(ByteBuffer into, long offset) throws IOException;

        /** Writes all that the buffer has left. */
        void write(ByteBuffer from, long offset) throws IOException;

        /** Makes the content and size durable. */
        void sync() throws IOException;
    }
}

package io.dragoman.kernel.journal;

import io.dragoman.kernel.codec.ByteWriter;
import java.io.IOException;

/** The backlogs as they were between two batches. It shares nothing that changes, since another thread writes it. */
public interface Snapshot {
    /** Where its records go. */
    interface Chunks {
        /** The writer for one more record. It may start a new chunk, but none is split. */
        ByteWriter next() throws IOException;
    }

    void writeTo(Chunks chunks) throws IOException;
}

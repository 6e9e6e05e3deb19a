package io.dragoman.kernel.journal;

import io.dragoman.kernel.codec.ByteReader;

/** What the backlogs make of a journal as it is read back. */
public interface Replica {
    /** Takes one chunk of what a {@link Snapshot} wrote. All come before any changes. */
    void restore(ByteReader chunk);

    /** Takes one batch's entry changes. */
    void replay(ByteReader changes);
}

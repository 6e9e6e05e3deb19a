package io.dragoman.kernel.link;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.session.Completion;
import io.dragoman.kernel.partition.Lineage;
import java.util.List;

/** What a cluster asks of its session in one partition, beyond what a plugin can. Use it on the connection's thread. */
public interface Piece extends SessionHandle {
    /** A completion that also wants to know when its request steps out of the order of answers. */
    interface Patient extends Completion {
        /** The request waits for room. While one that stops the input waits, the client is not to be read. */
        void heldBack(boolean stopsInput);
    }

    /** As it was when the session opened. One that was not resumed names the pieces that its predecessor left. */
    Lineage lineage();

    /** Stores which other partitions have pieces. */
    void notePieces(List<Integer> partitions, Completion completion);

    /** Prepares a branch that can then only be committed. */
    void decide(Bytes branch, Completion completion);
}

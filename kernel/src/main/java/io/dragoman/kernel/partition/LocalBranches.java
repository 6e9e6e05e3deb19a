package io.dragoman.kernel.partition;

import io.dragoman.api.message.Bytes;

/** The branches that stand for a connection's own transaction in each partition. No client coordinates or joins one. */
public final class LocalBranches {
    /** What their ids start with. */
    public static final Bytes MARK = Bytes.utf8("\0dragoman\0");

    private LocalBranches() {}

    public static boolean include(Bytes branch) {
        return branch.length() > MARK.length() && branch.slice(0, MARK.length()).equals(MARK);
    }
}

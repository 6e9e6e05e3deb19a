package io.dragoman.cluster.duty;

import io.dragoman.cluster.raft.Tenure;
import java.io.IOException;

/** What a group's leader runs on the group's store, for one tenure. Its {@link Duty} calls it, and it may block. */
interface Office {
    /** Opens one. */
    interface Opener {
        /** The callback asks to be looked at soon, from any thread. */
        Office open(Tenure tenure, Runnable attention) throws IOException;
    }

    /** Called a few times a second. */
    void tend() throws IOException;

    /** If closing it would disturb no client, takes no more and says so. */
    boolean retireIfIdle();

    void close();
}

package io.dragoman.api.session.advanced;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.session.Session;

/** A {@link Session}'s way to the {@link Branch}es of its user. The broker implements it. */
public interface DistributedTransactions {
    /** A handle on the branch with this id, of at most 512 bytes. Making one asks nothing of the broker. */
    Branch branch(Bytes id);

    /** Looks up the ids of all this user's prepared branches. */
    void listPrepared(Listing<Bytes> answer);
}

package io.dragoman.api.session.advanced;

import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Transaction;

/**
 * This broker's part in a transaction that someone else coordinates. The broker implements it.
 *
 * <p>Its id is known to the whole broker, so several connections may work in it and any may end it. Until it is
 * prepared, it is rolled back when one of those that opened it or worked in it closes. Requests that do not open it are refused as not
 * found if there is no such branch. {@link #commit} and {@link #rollback} end an open branch or a prepared one.
 */
public interface Branch extends Transaction {
    /** Starts the branch, or joins it. Refused as in use once it is prepared. */
    void open(Completion completion);

    /**
     * The same, for a client that replays a whole branch when it has lost its connection. If this is the repeat of a
     * request that opened a branch which is now prepared or committed, it succeeds and opens nothing: the replayed work is
     * refused, and {@link #prepare} and {@link #commit} succeed again.
     *
     * <p>A commit in two phases is remembered for ten minutes, counted anew after a restart, or until memory is short.
     *
     * @param request tells this request from any other that opens a branch with the same id, and is the same in a repeat
     */
    void open(long request, Completion completion);

    /** Undoes an open branch's work, and has its prepare or commit refused with this cause. It leaves any other alone. */
    void abort(String cause);

    /**
     * Stores the branch. From then on it outlives its connections and a crash, and its commit cannot be refused. If this
     * is refused, the branch has been rolled back.
     */
    void prepare(Completion completion);
}

package io.dragoman.api.session;

/**
 * This broker's part in a transaction that someone else coordinates. The broker implements it.
 *
 * <p>Its id is known to the whole broker, so several connections may work in it and any may end it. Until it is
 * prepared, it is rolled back when one of those that opened it or worked in it closes. Every request but {@link #open} is refused as not
 * found if there is no such branch. {@link #commit} and {@link #rollback} end an open branch or a prepared one.
 */
public interface Branch extends Transaction {
    /** Starts the branch, or joins it. Refused as in use once it is prepared. */
    void open(Completion completion);

    /**
     * Stores the branch. From then on it outlives its connections and a crash, and its commit cannot be refused. If this
     * is refused, the branch has been rolled back.
     */
    void prepare(Completion completion);
}

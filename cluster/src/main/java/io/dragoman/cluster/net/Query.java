package io.dragoman.cluster.net;

/**
 * A question to another node: a record that implements this directly, and whose simple name no other query has.
 *
 * @param <R> the type of its answer, which is never null
 */
public interface Query<R> {
    /** Whether it must not wait behind large ones. */
    default boolean isUrgent() {
        return false;
    }
}

package io.dragoman.api.session.advanced;

import java.util.List;

/**
 * Hears the answer to a question that may have many. The plugin implements it, and it is called on the connection's
 * thread.
 *
 * @param <T> what was asked for
 */
@FunctionalInterface
public interface Listing<T> {
    /** All that was found, which may be nothing. */
    void found(List<T> values);
}

package io.dragoman.api.session.advanced;

import org.jspecify.annotations.Nullable;

/**
 * Hears the answer to a question. The plugin implements it, and it is called on the connection's thread.
 *
 * @param <T> what was asked for
 */
@FunctionalInterface
public interface Lookup<T> {
    /** What was found, or null. */
    void found(@Nullable T value);
}

package io.dragoman.server.plugin;

import java.io.IOException;
import java.util.List;

/** One step in which plugins come, go or both. An upgrade removes the old version's extensions and adds the new one's. */
public record Change(Extensions before, Extensions after) {
    /** A part of the server that uses extensions. Changes take turns, on threads that serve no traffic. */
    @FunctionalInterface
    public interface Follower {
        /**
         * Changes nothing, and may refuse with words for the operator. The task that it returns runs once every follower
         * has agreed, and must not fail. By its end the follower has let go of what was removed, whose classes can then
         * no longer be loaded.
         */
        Runnable prepare(Change change) throws IOException;
    }

    public <T> List<T> added(Class<T> kind) {
        return after.without(before).of(kind);
    }

    public <T> List<T> removed(Class<T> kind) {
        return before.without(after).of(kind);
    }

    /** Whether an extension of this kind comes or goes. */
    public boolean concerns(Class<?> kind) {
        return !added(kind).isEmpty() || !removed(kind).isEmpty();
    }
}

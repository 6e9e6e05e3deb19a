package io.dragoman.kernel.routing;

import io.dragoman.api.transform.Transformer;
import org.jspecify.annotations.Nullable;

/**
 * One of a route's transformers.
 *
 * @param options as they were written, for operators; empty for none
 * @param transformer null while its plugin is not installed
 */
public record Transform(
        String name, String options, @Nullable Transformer transformer) {
    @Override
    public String toString() {
        return options.isEmpty() ? name : name + " (" + options + ")";
    }
}

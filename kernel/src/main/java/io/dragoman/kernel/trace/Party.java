package io.dragoman.kernel.trace;

import io.dragoman.api.message.Dialect;
import org.jspecify.annotations.Nullable;

/**
 * One client, as operators see it.
 *
 * @param slot its protocol's place in the counters of a {@link Station}
 * @param dialect what it cannot be shown of a message, if its protocol says
 */
public record Party(
        String protocol,
        int slot,
        String clientId,
        @Nullable Dialect dialect) {}

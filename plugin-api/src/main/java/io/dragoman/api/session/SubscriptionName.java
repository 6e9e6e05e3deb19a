package io.dragoman.api.session;

import org.jspecify.annotations.Nullable;

/**
 * The name under which consumers find a topic subscription again, or share it.
 *
 * @param clientId the client whose name it is; null for a name that all clients share
 */
public record SubscriptionName(@Nullable String clientId, String name) {
    @Override
    public String toString() {
        return clientId == null ? name : clientId + ":" + name;
    }
}

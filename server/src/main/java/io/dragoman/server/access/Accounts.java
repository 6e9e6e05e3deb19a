package io.dragoman.server.access;

import io.dragoman.api.access.Authenticator;
import io.dragoman.kernel.access.AccessPolicy;
import java.util.List;
import java.util.Map;

/**
 * What one configuration says about logins and access.
 *
 * @param passwords by user
 * @param authenticators by the id of their plugin, in the order in which they are asked. A plugin that has gone since the
 *     configuration was read has none, and still keeps the broker from being open
 */
public record Accounts(
        AccessPolicy policy, Map<String, PasswordHash> passwords, Map<String, List<Authenticator>> authenticators) {
    /** Lets anyone do anything. */
    public static final Accounts OPEN = new Accounts(AccessPolicy.OPEN, Map.of(), Map.of());

    /** Whether there is nobody to log in as, so that whatever name a client gives is let in as anonymous. */
    public boolean isOpen() {
        return policy.allowAnonymous() && policy.rolesByUser().isEmpty() && authenticators.isEmpty();
    }
}

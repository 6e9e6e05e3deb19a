package io.dragoman.kernel.access;

import io.dragoman.api.access.Authorizer;
import io.dragoman.api.access.Identity;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Who is let in, and what each may do. It is immutable: a reload replaces it whole.
 *
 * @param rolesByUser the configured users
 * @param certificateRoles the roles of a certificate whose name is not a configured user's
 * @param rules if there are none, whatever no authorizer denies is allowed
 */
public record AccessPolicy(
        boolean allowAnonymous,
        Map<String, Set<String>> rolesByUser,
        Set<String> certificateRoles,
        List<Rule> rules,
        List<Authorizer> authorizers) {
    /** Lets anyone do anything. */
    public static final AccessPolicy OPEN = new AccessPolicy(true, Map.of(), Set.of(), List.of(), List.of());

    /** What a client may do now, whenever it logged in. */
    public Permissions permissionsOf(Identity identity) {
        return new Permissions(this, identity, rolesOf(identity));
    }

    /** Null for one who is no longer let in. */
    private @Nullable Set<String> rolesOf(Identity identity) {
        return switch (identity.proof()) {
            case NONE -> allowAnonymous ? identity.roles() : null;
            case PASSWORD -> rolesByUser.get(identity.user());
            case CERTIFICATE -> rolesByUser.getOrDefault(identity.user(), certificateRoles);
            case PLUGIN, BROKER -> identity.roles();
        };
    }
}

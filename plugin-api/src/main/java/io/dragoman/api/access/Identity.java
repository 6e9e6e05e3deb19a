package io.dragoman.api.access;

import java.util.Set;

/**
 * Who a client has proved to be.
 *
 * @param user empty for a client without a name
 * @param expiresAt when its connections are ended, in epoch milliseconds; 0 for never
 */
public record Identity(String user, Set<String> roles, Proof proof, long expiresAt) {
    /** Everyone without a name. */
    public static final Identity ANONYMOUS = new Identity("", Set.of("anonymous"), Proof.NONE, 0);

    /** The longest name of a user, in characters. */
    public static final int MAX_USER_LENGTH = 1024;

    /** What vouches for a name. The roles follow the configuration, unless a plugin gave them. */
    public enum Proof {
        NONE,
        PASSWORD,
        CERTIFICATE,
        PLUGIN
    }

    /** Throws {@link IllegalArgumentException} for a name that is missing or too long. */
    public Identity {
        roles = Set.copyOf(roles);
        if (user.isEmpty() != (proof == Proof.NONE) || user.length() > MAX_USER_LENGTH) {
            throw new IllegalArgumentException("a user's name has from 1 to " + MAX_USER_LENGTH + " characters");
        }
    }

    public boolean isAnonymous() {
        return proof == Proof.NONE;
    }

    @Override
    public String toString() {
        return isAnonymous() ? "an anonymous client" : "the user \"" + user + "\"";
    }
}

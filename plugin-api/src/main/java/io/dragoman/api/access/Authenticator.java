package io.dragoman.api.access;

import io.dragoman.api.message.Bytes;
import java.util.Optional;

/** Checks logins. A plugin implements it. It is called on several threads that serve no traffic, so it may block. */
@FunctionalInterface
public interface Authenticator {
    /**
     * Says who the client is, or nothing to leave it to the next authenticator and the configured users. An exception
     * counts as nothing.
     *
     * @param user the name that the client gave; empty if it gave none
     */
    Optional<Identity> authenticate(String user, Bytes password);
}

package io.dragoman.api.access;

import io.dragoman.api.message.AddressPattern;

/**
 * Decides on access before the rules do. A plugin implements it. It is called on the threads that serve traffic, so it
 * must be quick and must not block. The broker may remember an answer until the configuration is reloaded.
 */
@FunctionalInterface
public interface Authorizer {
    /** The first authorizer that does not abstain decides. If all do, the rules decide. */
    enum Decision {
        /** The client may. */
        ALLOW,
        /** The client may not. */
        DENY,
        /** Others decide. */
        ABSTAIN
    }

    /** Decides for every address that the pattern matches at once. An exception denies. */
    Decision decide(Identity client, Right right, AddressPattern addresses);
}

package io.dragoman.api.session;

import org.jspecify.annotations.Nullable;

/** Hears the answer to one request, on the connection's thread. Once the session has ended it is no longer called. */
@FunctionalInterface
public interface Completion {
    /** For a request whose answer nobody needs. */
    Completion IGNORED = refusal -> {};

    /** With no refusal, the request was carried out and whatever it stored is on disk. */
    void done(@Nullable Refusal refusal);
}

package io.dragoman.api.session;

/**
 * Why the broker did not do something, or ended it.
 *
 * @param reason what a protocol turns into its own error code
 * @param description the cause, in words fit for the client
 */
public record Refusal(Reason reason, String description) {
    /** The kinds of refusal. More may be added, so a plugin needs an answer for one that it does not know. */
    public enum Reason {
        /** The request makes no sense: a bad selector or property, say. */
        INVALID,
        /** The broker does not offer this. */
        UNSUPPORTED,
        /** What the request names does not exist. */
        NOT_FOUND,
        /** Another client or consumer has it. */
        IN_USE,
        /** The login was wrong. */
        NOT_AUTHENTICATED,
        /** This client may not do that. */
        NOT_ALLOWED,
        /** One of the broker's limits was reached. */
        LIMIT,
        /** Another connection took the session. */
        TAKEN_OVER,
        /** The destination was deleted. */
        DELETED,
        /** The client did not keep up with its messages. */
        TOO_SLOW,
        /** The broker is stopping. */
        SHUTTING_DOWN
    }
}

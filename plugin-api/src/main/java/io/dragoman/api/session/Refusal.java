package io.dragoman.api.session;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Why the broker did not do something, or ended it. It is immutable. */
public final class Refusal {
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
        /** The broker is stopping, or cannot serve for now. The client should try again, or try another. */
        SHUTTING_DOWN
    }

    private final Reason reason;
    private final String description;
    private final @Nullable String alternative;

    /** One with this reason and cause. */
    public Refusal(Reason reason, String description) {
        this(reason, description, null);
    }

    private Refusal(Reason reason, String description, @Nullable String alternative) {
        this.reason = reason;
        this.description = description;
        this.alternative = alternative;
    }

    /** The same, with this {@link #alternative}. */
    public Refusal withAlternative(@Nullable String hostAndPort) {
        return new Refusal(reason, description, hostAndPort);
    }

    /** What a protocol turns into its own error code. */
    public Reason reason() {
        return reason;
    }

    /** The cause, in words fit for the client. It may quote the client's own text. */
    public String description() {
        return description;
    }

    /** Another server that the client may try, as {@code host:port} with an IPv6 address in brackets; usually null. */
    public @Nullable String alternative() {
        return alternative;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Refusal that
                && reason == that.reason
                && description.equals(that.description)
                && Objects.equals(alternative, that.alternative);
    }

    @Override
    public int hashCode() {
        return Objects.hash(reason.name(), description, alternative);
    }

    @Override
    public String toString() {
        return reason + ": " + description;
    }
}

package io.dragoman.api.session;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Who a client is, and what of it outlives its connection.
 *
 * @param namespace keeps the client ids of unrelated protocols apart
 * @param clientId the client's name for itself
 * @param claim what happens when two connections give one client id
 * @param resume whether to go on with a session of this name; if not, any such session is discarded
 * @param expiry how long the session outlives its connection: zero for not at all, or up to {@link #FOREVER}
 * @param window how many deliveries from {@link Session#subscribe} may be unsettled at once, up to {@link #MAX_WINDOW}
 * @param partingMessage sent for the client if it goes without {@link Session#cancelPartingMessage}
 * @param instance tells one running client from another with the same id. An exclusive claim does not keep out a new
 *     connection of the same instance, which takes the session over
 */
public record SessionOptions(
        String namespace,
        String clientId,
        Claim claim,
        boolean resume,
        Duration expiry,
        int window,
        @Nullable PartingMessage partingMessage,
        @Nullable String instance) {

    /** The namespace that applications' protocols share, so that a client id means the same in all of them. */
    public static final String APPLICATIONS = "application";

    /** An expiry that never comes. */
    public static final Duration FOREVER = Duration.ofDays(1000 * 365L);

    /** The largest window; a larger one is taken as this. */
    public static final int MAX_WINDOW = 32_768;

    /** A client's claim on its id. */
    public enum Claim {
        /** Any number of connections may give it. The session cannot outlive its connection. */
        NONE,
        /** While one connection has it, another is refused. */
        EXCLUSIVE,
        /** A new connection takes the session from the old one. */
        TAKE_OVER
    }

    /** Throws {@link IllegalArgumentException} for options that contradict each other. */
    public SessionOptions {
        if (claim == Claim.NONE && (resume || !expiry.isZero())) {
            throw new IllegalArgumentException("only a session with a claim on its id can outlive its connection");
        }
        if (window < 1 || expiry.isNegative()) {
            throw new IllegalArgumentException("the window must be positive and the expiry not negative");
        }
        window = Math.min(window, MAX_WINDOW);
    }

    /** Options that name no instance. */
    public SessionOptions(
            String namespace,
            String clientId,
            Claim claim,
            boolean resume,
            Duration expiry,
            int window,
            @Nullable PartingMessage partingMessage) {
        this(namespace, clientId, claim, resume, expiry, window, partingMessage, null);
    }

    /** These options for one running client. */
    public SessionOptions withInstance(String name) {
        return new SessionOptions(namespace, clientId, claim, resume, expiry, window, partingMessage, name);
    }

    /** A session that goes with its connection. */
    public static SessionOptions of(String namespace, String clientId, Claim claim) {
        return new SessionOptions(namespace, clientId, claim, false, Duration.ZERO, MAX_WINDOW, null);
    }
}

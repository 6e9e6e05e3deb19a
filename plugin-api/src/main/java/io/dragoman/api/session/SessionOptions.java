package io.dragoman.api.session;

import io.dragoman.api.session.advanced.LastingSession;
import io.dragoman.api.session.advanced.PartingMessage;
import io.dragoman.api.session.advanced.SessionDelivery;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Who a client is, and what of it outlives its connection. It is immutable: each {@code with} method returns a copy. */
public final class SessionOptions {
    /** The namespace that applications' protocols share, so that a client id means the same in all of them. */
    public static final String APPLICATIONS = "application";

    /** An expiry that never comes. */
    public static final Duration FOREVER = Duration.ofDays(1000 * 365L);

    /** The largest window, and the default. */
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

    private final String namespace;
    private final String clientId;
    private final Claim claim;
    private final boolean resume;
    private final Duration expiry;
    private final int window;
    private final @Nullable PartingMessage partingMessage;
    private final @Nullable String instance;

    private SessionOptions(
            String namespace,
            String clientId,
            Claim claim,
            boolean resume,
            Duration expiry,
            int window,
            @Nullable PartingMessage partingMessage,
            @Nullable String instance) {
        if (claim == Claim.NONE && (resume || !expiry.isZero())) {
            throw new IllegalArgumentException("only a session with a claim on its id can outlive its connection");
        }
        if (window < 1 || expiry.isNegative()) {
            throw new IllegalArgumentException("the window must be positive and the expiry not negative");
        }
        this.namespace = namespace;
        this.clientId = clientId;
        this.claim = claim;
        this.resume = resume;
        this.expiry = expiry;
        this.window = window;
        this.partingMessage = partingMessage;
        this.instance = instance;
    }

    /** A session that goes with its connection, for a client that has no name for itself. It is given a random one. */
    public static SessionOptions unnamed() {
        return of(APPLICATIONS, UUID.randomUUID().toString(), Claim.NONE);
    }

    /** A session that goes with its connection, for a client with a name of its own. */
    public static SessionOptions of(String namespace, String clientId, Claim claim) {
        return new SessionOptions(namespace, clientId, claim, false, Duration.ZERO, MAX_WINDOW, null, null);
    }

    // A simple protocol needs nothing below.

    /** Goes on with a session of this name, which is otherwise discarded. It needs a claim. */
    public SessionOptions withResume(boolean resume) {
        return new SessionOptions(namespace, clientId, claim, resume, expiry, window, partingMessage, instance);
    }

    /** Has the session outlive its connection for this long, up to {@link #FOREVER}. It needs a claim. */
    public SessionOptions withExpiry(Duration expiry) {
        return new SessionOptions(namespace, clientId, claim, resume, expiry, window, partingMessage, instance);
    }

    /** Lets this many {@link SessionDelivery}s be unsettled at once: from 1 to {@link #MAX_WINDOW}. */
    public SessionOptions withWindow(int window) {
        return new SessionOptions(
                namespace, clientId, claim, resume, expiry, Math.min(window, MAX_WINDOW), partingMessage, instance);
    }

    /** Has this sent for the client if it goes without {@link LastingSession#cancelPartingMessage}. */
    public SessionOptions withPartingMessage(@Nullable PartingMessage partingMessage) {
        return new SessionOptions(namespace, clientId, claim, resume, expiry, window, partingMessage, instance);
    }

    /** Names the running client. A new connection of the same one takes over even an exclusive session. */
    public SessionOptions withInstance(@Nullable String instance) {
        return new SessionOptions(namespace, clientId, claim, resume, expiry, window, partingMessage, instance);
    }

    /** What keeps the client ids of unrelated protocols apart. */
    public String namespace() {
        return namespace;
    }

    /** The client's name for itself. */
    public String clientId() {
        return clientId;
    }

    /** What happens when two connections give one client id. */
    public Claim claim() {
        return claim;
    }

    /** See {@link #withResume}. */
    public boolean resume() {
        return resume;
    }

    /** See {@link #withExpiry}. */
    public Duration expiry() {
        return expiry;
    }

    /** See {@link #withWindow}. */
    public int window() {
        return window;
    }

    /** See {@link #withPartingMessage}. */
    public @Nullable PartingMessage partingMessage() {
        return partingMessage;
    }

    /** See {@link #withInstance}. */
    public @Nullable String instance() {
        return instance;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SessionOptions that
                && namespace.equals(that.namespace)
                && clientId.equals(that.clientId)
                && claim == that.claim
                && resume == that.resume
                && expiry.equals(that.expiry)
                && window == that.window
                && Objects.equals(partingMessage, that.partingMessage)
                && Objects.equals(instance, that.instance);
    }

    @Override
    public int hashCode() {
        return Objects.hash(namespace, clientId, claim.name(), resume, expiry, window, partingMessage, instance);
    }

    @Override
    public String toString() {
        return "SessionOptions"
                + Arrays.asList(namespace, clientId, claim, resume, expiry, window, partingMessage, instance);
    }
}

package io.dragoman.api.protocol.advanced;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.protocol.Connection;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.SessionListener;
import io.dragoman.api.session.SessionOptions;
import org.jspecify.annotations.Nullable;

/** The steps from a {@link Connection}'s first bytes to its session. The host implements it. */
public interface Negotiation {
    /** Whether the listener has TLS and this connection is still in plain text. Until that changes, no login succeeds. */
    boolean needsTls();

    /**
     * Sends what has been written as it is, and then expects the client's TLS handshake. Call it only if {@link
     * #needsTls}. The plugin must drop any input that it has been given and not yet handled: anyone could have sent it.
     */
    void startTls();

    /** Whether a {@link #login} without a user or password can succeed as nobody in particular. */
    boolean admitsAnonymous();

    /** Whether the client has shown a certificate that names it. Any {@link #login} then succeeds, under that name. */
    boolean hasCertificate();

    /** Checks who the client is; without a user, whether anonymous clients are let in. It never completes at once. */
    void login(@Nullable String user, @Nullable Bytes password, Completion completion);

    /** Who has logged in, which need not be who the client said; null if nobody, or if the client is anonymous. */
    @Nullable
    String user();

    /** Opens the connection's one session, after a successful login. That ends the handshake and its time limit. */
    void openSession(SessionOptions options, SessionListener listener);

    /**
     * Ends the open session as {@link Connection#close} would, but keeps the connection and its limits on silence. The
     * client may then log in and open another, and take as long as it likes. Without a session it does nothing.
     */
    void endSession();
}

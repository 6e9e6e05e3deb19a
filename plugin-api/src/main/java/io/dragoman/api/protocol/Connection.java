package io.dragoman.api.protocol;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.SessionListener;
import io.dragoman.api.session.SessionOptions;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelPipeline;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One client's byte stream. The host implements it. Use it on its own thread alone, which is the one that runs the
 * pipeline's handlers and every callback.
 *
 * <p>Waiting: a client may send on, and even hang up, before {@link #login} or {@link #openSession} is answered. A
 * decoder just leaves those bytes unread. Meanwhile the host holds back further input and the news of a close, and after
 * the answer it passes a read down the pipeline, an empty one if need be, so that the decoder goes on.
 *
 * <p>Errors: an exception from a handler or callback costs this connection alone. Throw {@link ProtocolViolation} for a
 * client's fault.
 */
public interface Connection {
    /** Where the plugin adds its handlers, last. Bytes written through it join {@link #output}, in order. */
    ChannelPipeline pipeline();

    /** The client's address, for the log. */
    String peer();

    /** The largest message that the broker accepts, in bytes. */
    int maxMessageSize();

    /** The other limits that a decoder enforces. */
    ProtocolLimits limits();

    /**
     * Says how much memory the plugin now keeps for this connection's traffic: above all, a message that has partly
     * arrived. An {@link InputDecoder} does this by itself. While all connections together hold much, the host reads
     * large messages one at a time, and ends the connections that stall.
     */
    void noteHeld(long bytes);

    /**
     * Asks for heap before input is turned into something larger than itself, as by inflating it or making many objects
     * of it. If the answer is no, refuse the message. The host takes it back once the broker has the message.
     */
    boolean mayExpand(long bytes);

    /** The broker's time, in epoch milliseconds. */
    long now();

    /**
     * The buffer to append outgoing bytes to, with room for at least this many; it grows if more are written. It is
     * borrowed until the next call on this connection or its pipeline. What it already holds is the unsent end of the
     * output, which may still be amended. The host sends it once the current batch of input or answers has been
     * handled, so a plugin never flushes.
     */
    ByteBuf output(int expectedBytes);

    /** The WebSocket subprotocol that was agreed, or the protocol's best if none was offered; null if no WebSocket. */
    @Nullable
    String subprotocol();

    /**
     * Over WebSocket, makes one message of what has been written since the last call; otherwise it does nothing. What a
     * plugin leaves unmarked is sent as binary messages, cut anywhere.
     *
     * @param text asks for a text message. What is not valid UTF-8 is sent as a binary one all the same
     */
    void endFrame(boolean text);

    /** Whether the listener has TLS and this connection is still in plain text. Until that changes, no login succeeds. */
    boolean needsTls();

    /**
     * Sends what has been written as it is, and then expects the client's TLS handshake. Call it only if {@link
     * #needsTls}. The plugin must drop any input that it has been given and not yet handled: anyone could have sent it.
     */
    void startTls();

    /** Checks who the client is; without a user, whether anonymous clients are let in. It never completes at once. */
    void login(@Nullable String user, @Nullable Bytes password, Completion completion);

    /** Whether a {@link #login} without a user or password can succeed as nobody in particular. */
    default boolean admitsAnonymous() {
        return true;
    }

    /** Whether the client has shown a certificate that names it. Any {@link #login} then succeeds, under that name. */
    default boolean hasCertificate() {
        return false;
    }

    /** Who has logged in, which need not be who the client said; null if nobody, or if the client is anonymous. */
    default @Nullable String user() {
        return null;
    }

    /** Opens the connection's one session, after a successful login. That ends the handshake and its time limit. */
    void openSession(SessionOptions options, SessionListener listener);

    /**
     * Ends the open session as {@link #close} would, but keeps the connection and its limits on silence. The client may
     * then log in and open another, and take as long as it likes. Without a session it does nothing.
     */
    void endSession();

    /**
     * Aborts the connection once nothing has arrived for this long, not counting time when the host was not reading. A
     * web page gets over a minute more while its browser answers the host's pings, since a hidden page's timers are late.
     *
     * @param lastWords may write a last frame first
     */
    void expectInputEvery(Duration limit, Runnable lastWords);

    /** Runs the heartbeat, which writes something, whenever nothing has been written for this long. */
    void sendOutputEvery(Duration limit, Runnable heartbeat);

    /** Ends the session, sends what has been written and closes. Later input and output are dropped. */
    void close();

    /** Closes, and logs one line with the peer and the cause. The cause may hold the client's text. */
    void abort(String cause);
}

package io.dragoman.amqp;

import java.time.Duration;

/** What one connection may ask for. The manual lists the same figures. */
final class Limits {
    static final int MAX_FRAME_BYTES = 1024 * 1024;

    /** The specification's 512 bytes are too few for a token as a password, or a client's list of properties. */
    static final int MAX_HANDSHAKE_FRAME_BYTES = 64 * 1024;

    static final int MAX_TRANSACTIONS = 8192;

    /** How many messages a sender may have on their way or unanswered. */
    static final int SENDER_CREDIT = 1000;

    /** How much those may add up to, going by the size of its recent messages. */
    static final int SENDER_CREDIT_BYTES = 4 * 1024 * 1024;

    /** A sender's credit until its first message has shown a size. */
    static final int FIRST_SENDER_CREDIT = 10;

    /** How many messages of the largest size the unfinished transfers of a connection may add up to. */
    static final int UNFINISHED_MESSAGES = 4;

    /** The silence that ends a connection. Clients are told half of it, as the specification advises. */
    static final Duration IDLE_TIMEOUT = Duration.ofSeconds(60);

    static final Duration MIN_CLIENT_IDLE_TIMEOUT = Duration.ofMillis(100);

    private Limits() {}
}

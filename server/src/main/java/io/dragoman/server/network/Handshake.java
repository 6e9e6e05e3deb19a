package io.dragoman.server.network;

import io.dragoman.server.config.Limits;
import io.dragoman.server.config.Units;

/** What a client has sent before its first session, and the words for each way in which it can fail to get one. */
final class Handshake {
    /** As text and objects, a greeting takes a few times its size. */
    private static final int FOOTPRINT_PER_BYTE = 3;

    private static final int UNCOUNTED_BYTES = 2 << 10;

    private final Limits limits;
    private long bytes;
    private boolean finished;

    Handshake(Limits limits) {
        this.limits = limits;
    }

    /** It has a session, or will never have one. */
    void finish() {
        finished = true;
    }

    boolean finished() {
        return finished;
    }

    void count(int more) {
        bytes += more;
    }

    boolean underWay() {
        return bytes > 0 && !finished;
    }

    boolean tooLong() {
        return bytes > limits.maxHandshakeBytes();
    }

    /** The memory that it may take in any of the handlers that read it. */
    long footprint() {
        return finished || bytes <= UNCOUNTED_BYTES ? 0 : FOOTPRINT_PER_BYTE * bytes;
    }

    String describeTooLong() {
        return "it sent more than " + Units.formatSize(limits.maxHandshakeBytes())
                + " without finishing its handshake (limits.max_handshake_size)";
    }

    String describeHangUp() {
        return "it hung up during its handshake, after " + bytes + (bytes == 1 ? " byte" : " bytes");
    }

    String describeTimeout(boolean encrypted) {
        return (bytes > 0 || encrypted ? "it did not finish its handshake within " : "it sent nothing within ")
                + Units.format(limits.handshakeTimeout()) + " (limits.handshake_timeout)";
    }
}

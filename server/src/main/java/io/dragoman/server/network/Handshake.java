package io.dragoman.server.network;

import io.dragoman.server.config.Units;
import java.time.Duration;

/** What a client has sent before its first session, and the words for each way in which it can fail to get one. */
final class Handshake {
    /** Room for the largest greeting that a protocol allows. */
    static final int MAX_BYTES = 512 << 10;

    private long bytes;
    private boolean finished;

    void finish() {
        finished = true;
    }

    boolean finished() {
        return finished;
    }

    void count(int more) {
        bytes += more;
    }

    boolean begun() {
        return bytes > 0;
    }

    boolean tooLong() {
        return bytes > MAX_BYTES;
    }

    String describeTooLong() {
        return "it sent more than " + Units.formatSize(MAX_BYTES) + " without finishing its handshake";
    }

    String describeHangUp() {
        return "it hung up during its handshake, after " + bytes + (bytes == 1 ? " byte" : " bytes");
    }

    String describeTimeout(Duration limit, boolean encrypted) {
        return (begun() || encrypted ? "it did not finish its handshake within " : "it sent nothing within ")
                + Units.format(limit) + " (limits.handshake_timeout)";
    }
}

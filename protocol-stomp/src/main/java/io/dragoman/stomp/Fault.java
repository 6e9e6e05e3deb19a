package io.dragoman.stomp;

import io.dragoman.api.protocol.ProtocolViolation;

/** A frame that cannot be carried out. Its sender gets the cause in an ERROR frame, and loses its connection. */
final class Fault extends ProtocolViolation {
    private static final long serialVersionUID = 1;
    private static final int QUOTED_LENGTH = 100;

    Fault(String cause) {
        super(cause);
    }

    /** A client's text for use in a cause, cut to a length that a header and a log can bear. */
    static String quoted(String text) {
        return "\"" + (text.length() > QUOTED_LENGTH ? text.substring(0, QUOTED_LENGTH) + "..." : text) + "\"";
    }
}

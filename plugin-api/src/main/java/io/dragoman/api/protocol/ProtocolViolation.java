package io.dragoman.api.protocol;

/** A client broke its protocol's rules. If one reaches the host, it aborts the connection with this message. */
public class ProtocolViolation extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int QUOTED_CHARACTERS = 100;

    /** Has no stack trace: the fault is not in this program. */
    public ProtocolViolation(String cause) {
        super(cause, null, false, false);
    }

    /** A client's text in quotes for use in a cause, cut to a length that a frame and a log can bear. */
    public static String quoted(String text) {
        return "\"" + (text.length() > QUOTED_CHARACTERS ? text.substring(0, QUOTED_CHARACTERS) + "..." : text) + "\"";
    }
}

package io.dragoman.api.protocol;

/** A client broke its protocol's rules. If one reaches the host, it aborts the connection with this message. */
public class ProtocolViolation extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Has no stack trace: the fault is not in this program. */
    public ProtocolViolation(String cause) {
        super(cause, null, false, false);
    }
}

package io.dragoman.stomp;

import io.dragoman.api.protocol.ProtocolViolation;

/** A frame that cannot be carried out. Its sender gets the cause in an ERROR frame, and loses its connection. */
final class Fault extends ProtocolViolation {
    private static final long serialVersionUID = 1;

    Fault(String cause) {
        super(cause);
    }
}

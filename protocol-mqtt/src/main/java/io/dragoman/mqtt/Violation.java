package io.dragoman.mqtt;

import io.dragoman.api.protocol.ProtocolViolation;

/** Something in a packet that the broker does not accept, with the reason code that tells the client. */
final class Violation extends ProtocolViolation {
    private static final long serialVersionUID = 1;

    private final int reasonCode;
    private final String description;

    Violation(int reasonCode, String description) {
        super(description);
        this.reasonCode = reasonCode;
        this.description = description;
    }

    /** The bytes cannot be parsed as the specification says. */
    static Violation malformed(String description) {
        return new Violation(ReasonCode.MALFORMED_PACKET, description);
    }

    /** The packet parses, but says something that is not allowed. */
    static Violation protocolError(String description) {
        return new Violation(ReasonCode.PROTOCOL_ERROR, description);
    }

    int reasonCode() {
        return reasonCode;
    }

    String description() {
        return description;
    }
}

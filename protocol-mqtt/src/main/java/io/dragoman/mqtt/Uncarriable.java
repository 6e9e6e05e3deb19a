package io.dragoman.mqtt;

/** MQTT, or this client's limits, cannot carry a message. It has no stack trace: the fault is not in this program. */
final class Uncarriable extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String reason;

    Uncarriable(String reason) {
        super(reason, null, false, false);
        this.reason = reason;
    }

    String reason() {
        return reason;
    }
}

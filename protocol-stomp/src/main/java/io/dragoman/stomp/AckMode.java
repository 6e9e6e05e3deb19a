package io.dragoman.stomp;

/** How a subscription's messages are acknowledged. */
enum AckMode {
    /** By being written. */
    AUTO,
    /** An ACK or NACK covers the subscription's earlier messages too. */
    CUMULATIVE,
    /** An ACK or NACK covers one message. */
    INDIVIDUAL;

    static AckMode of(Frame subscribe) {
        String mode = subscribe.text(Header.ACK);
        return switch (mode == null ? "auto" : mode) {
            case "auto" -> AUTO;
            case "client" -> CUMULATIVE;
            case "client-individual" -> INDIVIDUAL;
            default -> throw subscribe.mistaken(Header.ACK, "auto, client or client-individual");
        };
    }
}

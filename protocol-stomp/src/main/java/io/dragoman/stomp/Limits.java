package io.dragoman.stomp;

/** What one connection may ask for. The manual lists the same figures. */
final class Limits {
    /** The body of any frame but SEND, which means nothing. */
    static final int MAX_IGNORED_BODY_BYTES = 256 << 10;

    /** For names that are kept: of a client, subscription, transaction or temporary destination. */
    static final int MAX_NAME_LENGTH = 1024;

    static final int MAX_SUBSCRIPTIONS = 16_384;
    static final int MAX_TRANSACTIONS = 8192;
    static final int MAX_TEMPORARIES = 65_536;
    static final int MAX_COMPOSITE_PARTS = 256;

    /** The memory of all receipts that are owed. Only a send that a full queue holds back lets them pile up. */
    static final int MAX_OWED_RECEIPT_BYTES = 16 << 20;

    /** How many settled messages a client of STOMP 1.0 or 1.1 may still name in a late ACK. */
    static final int REMEMBERED_SETTLEMENTS = 4096;

    private Limits() {}
}

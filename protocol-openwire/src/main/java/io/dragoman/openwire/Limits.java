package io.dragoman.openwire;

/** What one connection may ask for. The manual lists the same figures. */
final class Limits {
    static final int MAX_HANDSHAKE_FRAME_BYTES = 64 << 10;

    /** What a frame may have beyond the largest message: room for the longest headers. */
    static final int FRAME_SLACK_BYTES = 1 << 20;

    // The cache keeps destinations and ids, so its memory is bounded by theirs.
    static final int MAX_DESTINATION_BYTES = 16 << 10;
    static final int MAX_ID_BYTES = 1 << 10;
    static final int MAX_COMPOSITE_PARTS = 256;
    static final int MAX_CACHE_ENTRIES = 1024;

    /** The library keeps 100 entries free, and never finishes evicting from a cache that has fewer. */
    static final int MIN_CACHE_ENTRIES = 128;

    static final int MAX_TRANSACTIONS = 8192;

    /** In one message's properties, or in its body. */
    static final int MAX_VALUES = 1_000_000;

    /** What a connection's unanswered messages may inflate to, beyond one of the largest size. */
    static final int INFLATION_SLACK_BYTES = 16 << 20;

    static final long MAX_INACTIVITY_MILLIS = 30_000;
    static final long MIN_INACTIVITY_MILLIS = 100;

    private Limits() {}
}

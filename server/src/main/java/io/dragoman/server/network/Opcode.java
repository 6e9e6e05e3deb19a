package io.dragoman.server.network;

/** The kinds of WebSocket frame, and the rest of a frame's first two bytes (RFC 6455, section 5.2). */
final class Opcode {
    static final int CONTINUATION = 0;
    static final int TEXT = 1;
    static final int BINARY = 2;
    static final int CLOSE = 8;
    static final int PING = 9;
    static final int PONG = 10;

    /** In the first byte: this frame ends its message. */
    static final int FINAL_BIT = 0x80;

    /** The longest length that the second byte holds itself, and the longest payload of a control frame. */
    static final int MAX_SHORT_LENGTH = 125;

    static final int TWO_BYTE_LENGTH = 126;
    static final int EIGHT_BYTE_LENGTH = 127;

    private Opcode() {}
}

package io.dragoman.amqp;

import io.dragoman.api.message.Bytes;
import io.netty.buffer.ByteBuf;

/**
 * An encoded message in two parts, so that its body is copied only once: into the socket's buffer.
 *
 * @param head what was encoded for this delivery
 * @param tail what is shared with the message
 */
record Payload(Bytes head, Bytes tail) {
    int length() {
        return head.length() + tail.length();
    }

    /** Appends a range of the whole. */
    void copyTo(ByteBuf out, int from, int length) {
        int fromHead = Math.max(0, Math.min(head.length() - from, length));
        if (fromHead > 0) {
            out.writeBytes(head.array(), head.offset() + from, fromHead);
        }
        if (length > fromHead) {
            out.writeBytes(tail.array(), tail.offset() + from + fromHead - head.length(), length - fromHead);
        }
    }
}

package io.dragoman.server.network;

import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;

/**
 * How a plugin's bytes get into the {@link Output}: as they are, or wrapped by a {@link WebSocketWriter}. Confined to
 * the connection's event loop.
 */
interface Framing {
    /** Lends a buffer to append to, with room for this many bytes. */
    ByteBuf reserve(int bytes);

    /** Adds these bytes after all earlier ones, and takes over the caller's reference. */
    void append(ByteBuf bytes);

    /** What has been written since the last call is one unit of the plugin's protocol. */
    default void endFrame(boolean text) {}

    /** Passes on all that was written. Returns false if the output has gained nothing but the framing's own traffic. */
    default boolean endBatch() {
        return true;
    }

    /** Says why the connection is about to close. The first status counts. */
    default void explain(WebSocketCloseStatus status) {}

    /** Passes on all that was written, and ends the stream. */
    default void close() {}

    /** The bytes as they are. */
    record Plain(Gatherer output) implements Framing {
        @Override
        public ByteBuf reserve(int bytes) {
            return output.reserve(bytes);
        }

        @Override
        public void append(ByteBuf bytes) {
            output.append(bytes);
        }
    }
}

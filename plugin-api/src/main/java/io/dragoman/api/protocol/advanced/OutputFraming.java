package io.dragoman.api.protocol.advanced;

import io.dragoman.api.protocol.Connection;
import org.jspecify.annotations.Nullable;

/** How a {@link Connection}'s output is cut into messages, where its transport has any. The host implements it. */
public interface OutputFraming {
    /** The WebSocket subprotocol that was agreed, or the protocol's best if none was offered; null if no WebSocket. */
    @Nullable
    String subprotocol();

    /**
     * Over WebSocket or UDP, makes one message of what has been written since the last call; over a plain socket it does
     * nothing. What a plugin leaves unmarked is sent as binary messages, cut anywhere.
     *
     * @param text asks for a text message. What is not valid UTF-8 is sent as a binary one all the same
     */
    void endFrame(boolean text);
}

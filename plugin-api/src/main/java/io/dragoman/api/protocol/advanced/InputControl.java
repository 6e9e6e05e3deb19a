package io.dragoman.api.protocol.advanced;

import io.dragoman.api.protocol.Connection;
import io.dragoman.api.protocol.InputDecoder;

/** When a {@link Connection}'s input may be handled, and what memory it may take. The host implements it. */
public interface InputControl {
    /** What a decoder does with the bytes that it has. */
    enum State {
        /** It handles them. */
        OPEN,
        /**
         * It leaves them unread, for a login or a session has been asked for. Meanwhile the host holds back further input
         * and the news of a close. After the answer it passes a read down the pipeline, an empty one if need be.
         */
        WAITING,
        /** It drops them. */
        CLOSED
    }

    /** To be asked before each frame. An {@link InputDecoder} does this by itself. */
    State state();

    /**
     * Says how much memory the plugin now keeps for this connection's traffic: above all, a message that has partly
     * arrived. An {@link InputDecoder} does this by itself. It is cheap enough to say after every read. While all
     * connections together hold much, the host reads large messages one at a time, and ends the connections that stall.
     */
    void noteHeld(long bytes);

    /**
     * Asks for heap before input is turned into something larger than itself, as by inflating it or making many objects
     * of it. If the answer is no, refuse the message. The host takes it back once the broker has the message.
     */
    boolean mayExpand(long bytes);
}

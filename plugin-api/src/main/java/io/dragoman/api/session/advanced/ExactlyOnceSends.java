package io.dragoman.api.session.advanced;

import io.dragoman.api.message.Message;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Session;

/**
 * A {@link Session}'s two ways to know a repeated send: by rising numbers, or by keys that the client frees and uses
 * again. The broker implements it.
 */
public interface ExactlyOnceSends {
    /**
     * Sends a message unless one with this serial was taken before, on any connection and across restarts; a repeat
     * completes without sending. A refused send is not remembered.
     */
    void send(Message message, Serial serial, Completion completion);

    /** The producer of this name has finished, so its serials need not be remembered. */
    void forgetProducer(String producer);

    /**
     * Sends a message and remembers the key in the same write. While the session remembers a key, another send with it
     * completes without sending. A refused send is not remembered.
     */
    void sendOnce(int key, Message message, Completion completion);

    /** Frees a key of {@link #sendOnce} for reuse. Refused as not found if it was not remembered. */
    void forget(int key, Completion completion);
}

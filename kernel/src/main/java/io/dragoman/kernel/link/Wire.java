package io.dragoman.kernel.link;

import io.dragoman.api.access.Identity;

/** What a session needs from the connection that carries it. The host implements it; it runs on that one's thread. */
public interface Wire {
    /** The client's address, for the log. */
    String peer();

    /** Who has logged in. */
    default Identity identity() {
        return Identity.ANONYMOUS;
    }

    /** The name of its protocol, for operators. Any thread may ask. */
    default String protocol() {
        return "unknown";
    }

    /** 0 unless the session is a further piece of one in another partition: then that one's generation. */
    default long follows() {
        return 0;
    }

    /** The plugin is about to be handed an answer. {@link #flush} follows the last of a batch. */
    default void beforeAnswer() {}

    /** A batch of answers has been handed to the plugin: send what it wrote. */
    void flush();

    /**
     * Whether written bytes still wait for room in the socket. No more is delivered until the host calls {@link
     * SessionHandle#socketDrained}.
     */
    boolean congested();

    /** Stops reading while too many of the connection's requests are unanswered, or goes on. */
    void holdInput(boolean hold);

    /** One of the plugin's callbacks threw. The host closes the connection. */
    void failed(Throwable problem);
}

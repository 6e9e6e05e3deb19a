package io.dragoman.kernel.link;

/** The host's hold on a session that it opened for a plugin. Use it on the connection's thread. */
public interface SessionHandle {
    /** The socket has taken everything that was written. It is cheap, and harmless if nothing was waiting. */
    void socketDrained();

    /** The connection is closing: the plugin hears nothing more. Calling it again has no effect. */
    void close();
}

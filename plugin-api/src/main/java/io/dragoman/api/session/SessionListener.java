package io.dragoman.api.session;

/** Hears what happens to a session. The plugin implements it, and it is called on the connection's thread. */
public interface SessionListener {
    /**
     * The session is open. Nothing else is heard before this, except a refusal through {@link #ended}.
     *
     * @param resumed whether an earlier session of this name goes on
     */
    void opened(Session session, boolean resumed);

    /** A message for one of the session's {@link Subscription}s. A plugin that makes none need not implement this. */
    default void deliver(Delivery delivery) {
        throw new UnsupportedOperationException("this listener subscribed but takes no deliveries");
    }

    /**
     * The broker refused or ended the session; nothing is heard after this. The plugin may write a last frame, and then
     * the host closes the connection. It is not called when the connection closed first.
     */
    void ended(Refusal why);
}

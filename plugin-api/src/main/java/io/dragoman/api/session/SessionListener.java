package io.dragoman.api.session;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Dialect;
import io.dragoman.api.session.advanced.BridgeEnd;
import io.dragoman.api.session.advanced.SessionDelivery;
import io.dragoman.api.session.advanced.Subscription;
import org.jspecify.annotations.Nullable;

/** Hears what happens to a session. The plugin implements it, and it is called on the connection's thread. */
public interface SessionListener {
    /**
     * The session is open. Nothing else is heard before this, except a refusal through {@link #ended}.
     *
     * @param resumed whether an earlier session of this name goes on
     */
    void opened(Session session, boolean resumed);

    /**
     * The broker refused or ended the session; nothing is heard after this. The plugin may write a last frame, and then
     * the host closes the connection. It is not called when the connection closed first.
     */
    void ended(Refusal why);

    // A simple protocol needs nothing below.

    /** A message for one of the session's {@link Subscription}s. A plugin that makes none need not implement this. */
    default void deliver(SessionDelivery delivery) {
        throw new UnsupportedOperationException("this listener subscribed but takes no deliveries");
    }

    /** Someone deleted a destination that was not temporary. A protocol whose senders attach to one ends them now. */
    default void deleted(Address address) {}

    /** Which of its protocol's dialects this client speaks; null for the first. Any thread may ask. */
    default @Nullable Dialect dialect() {
        return null;
    }

    /** A report for {@link BridgeEnd#watchDemand}. */
    default void demanded(AddressPattern pattern, long demand) {}
}

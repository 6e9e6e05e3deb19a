package io.dragoman.api.session.advanced;

import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Consumer;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.SessionListener;
import io.dragoman.api.session.SessionOptions;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What belongs to a {@link Session} rather than to its connection. The broker implements it.
 *
 * <p>This is a second way to receive. A {@link Consumer} is one stream with its own credit, and goes with the connection.
 * {@link Subscription}s share one {@link SessionOptions#withWindow window} and one order, go on when the session is
 * resumed, and are heard through {@link SessionListener#deliver}.
 */
public interface LastingSession {
    /** Adds a subscription, or replaces the one with the same pattern and group. Replayed values follow the answer. */
    void subscribe(Subscription subscription, Subscription.Replay replay, Completion completion);

    /** Removes a subscription, or is refused as not found. Its unsettled deliveries can still be settled. */
    void unsubscribe(AddressPattern pattern, @Nullable String group, Completion completion);

    /** The client is leaving in good order: its parting message is not to be sent. */
    void cancelPartingMessage();

    /** Changes how long a session that was opened with an expiry outlives its connection. */
    void changeExpiry(Duration expiry);
}

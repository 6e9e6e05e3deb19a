package io.dragoman.api.session;

import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Assurance;
import org.jspecify.annotations.Nullable;

/**
 * A session's standing interest in some topics, or in one queue. It is stored with the session.
 *
 * <p>A message that matches several ungrouped subscriptions of a session is delivered once. While the client is away,
 * only messages that would be delivered at least once are kept for it.
 *
 * @param pattern topics, or exactly one queue, for whose messages the session competes
 * @param group for topics: the sessions that give the same group and pattern compete for the messages
 * @param assurance the most that the client wants; a delivery has the weaker of this and its message's
 * @param noLocal without a group: leave out what this session sent itself
 * @param tag the plugin's own, given back with each delivery
 */
public record Subscription(
        AddressPattern pattern, @Nullable String group, Assurance assurance, boolean noLocal, long tag) {

    /** Whether subscribing delivers the retained values that match. A group or a queue has none. */
    public enum Replay {
        ALWAYS,
        IF_NEW,
        NEVER
    }
}

package io.dragoman.api.session.advanced;

import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Assurance;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A session's standing interest in some topics, or in one queue. It is immutable, and stored with the session.
 *
 * <p>A message that matches several ungrouped subscriptions of a session is delivered once. While the client is away,
 * only messages that would be delivered at least once are kept for it.
 */
public final class Subscription {
    /** Whether subscribing delivers the retained values that match. A group or a queue has none. */
    public enum Replay {
        /** Each time. */
        ALWAYS,
        /** Unless it replaces a subscription. */
        IF_NEW,
        /** Not at all. */
        NEVER
    }

    private final AddressPattern pattern;
    private final @Nullable String group;
    private final Assurance assurance;
    private final boolean noLocal;
    private final long tag;

    private Subscription(
            AddressPattern pattern, @Nullable String group, Assurance assurance, boolean noLocal, long tag) {
        this.pattern = pattern;
        this.group = group;
        this.assurance = assurance;
        this.noLocal = noLocal;
        this.tag = tag;
    }

    /** An interest in all that the pattern matches, with at most this assurance. */
    public static Subscription of(AddressPattern pattern, Assurance assurance) {
        return new Subscription(pattern, null, assurance, false, 0);
    }

    /** For topics: the sessions that give the same group and pattern compete for the messages. */
    public Subscription withGroup(@Nullable String group) {
        return new Subscription(pattern, group, assurance, noLocal, tag);
    }

    /** Without a group: leaves out what this session sent itself. */
    public Subscription withNoLocal(boolean noLocal) {
        return new Subscription(pattern, group, assurance, noLocal, tag);
    }

    /** Keeps a number of the plugin's own, which it gets back with each delivery. */
    public Subscription withTag(long tag) {
        return new Subscription(pattern, group, assurance, noLocal, tag);
    }

    /** Topics, or exactly one queue, for whose messages the session competes. */
    public AddressPattern pattern() {
        return pattern;
    }

    /** See {@link #withGroup}. */
    public @Nullable String group() {
        return group;
    }

    /** The most that the client wants. A delivery has the weaker of this and its message's. */
    public Assurance assurance() {
        return assurance;
    }

    /** See {@link #withNoLocal}. */
    public boolean noLocal() {
        return noLocal;
    }

    /** See {@link #withTag}. */
    public long tag() {
        return tag;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Subscription that
                && pattern.equals(that.pattern)
                && Objects.equals(group, that.group)
                && assurance == that.assurance
                && noLocal == that.noLocal
                && tag == that.tag;
    }

    @Override
    public int hashCode() {
        return Objects.hash(pattern, group, assurance.name(), noLocal, tag);
    }

    @Override
    public String toString() {
        return "Subscription" + Arrays.asList(pattern, group, assurance, noLocal, tag);
    }
}

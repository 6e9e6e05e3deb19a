package io.dragoman.api.message;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The name of a queue or topic: case-sensitive segments joined by dots, as in {@code queue://orders.eu}.
 *
 * <p>A segment may be empty, and {@code *} and {@code >} are ordinary characters here: only an {@link AddressPattern}
 * has wildcards.
 */
public record Address(Kind kind, String name) {
    /** The longest name, in characters. */
    public static final int MAX_LENGTH = 65_535;

    /** The most segments in a name or pattern. */
    public static final int MAX_SEGMENTS = 256;

    /** The first segment of every temporary destination. */
    public static final String TEMPORARY = "$temp";

    /** Nobody may send here and anyone may subscribe, so a plugin can keep a note as a durable subscription's name. */
    public static final Address BOOKMARKS = topic("$bookmarks");

    /** Whether one consumer gets each message, or every subscription does. */
    public enum Kind {
        /** One consumer gets each message, which waits for one. */
        QUEUE("queue://"),
        /** Every subscription gets each message. */
        TOPIC("topic://");

        private final String scheme;

        Kind(String scheme) {
            this.scheme = scheme;
        }

        /** What an address of this kind starts with. */
        public String scheme() {
            return scheme;
        }

        /** The kind whose scheme the text starts with, if any. */
        public static @Nullable Kind of(String text) {
            if (text.startsWith(QUEUE.scheme)) {
                return QUEUE;
            }
            return text.startsWith(TOPIC.scheme) ? TOPIC : null;
        }
    }

    /** Throws {@link IllegalArgumentException} for a name that is empty, too long or too deep. */
    public Address {
        if (name.isEmpty()) {
            throw new IllegalArgumentException("an address needs a name");
        }
        if (name.length() > MAX_LENGTH) {
            throw new IllegalArgumentException(
                    "an address has at most " + MAX_LENGTH + " characters, not " + name.length());
        }
        if (name.length() >= MAX_SEGMENTS && name.chars().filter(c -> c == '.').count() >= MAX_SEGMENTS) {
            throw new IllegalArgumentException("an address has at most " + MAX_SEGMENTS + " segments");
        }
    }

    /** The queue with this dotted name. */
    public static Address queue(String name) {
        return new Address(Kind.QUEUE, name);
    }

    /** The topic with this dotted name. */
    public static Address topic(String name) {
        return new Address(Kind.TOPIC, name);
    }

    /** Reads what {@link #toString} writes, and throws {@link IllegalArgumentException} for anything else. */
    public static Address parse(String text) {
        Kind kind = Kind.of(text);
        if (kind == null) {
            throw new IllegalArgumentException("\"" + text + "\" does not start with queue:// or topic://");
        }
        return new Address(kind, text.substring(kind.scheme.length()));
    }

    /** The parts of the name between its dots. */
    public List<String> segments() {
        return List.of(name.split("\\.", -1));
    }

    /** Whether it is a queue's, and not a topic's. */
    public boolean isQueue() {
        return kind == Kind.QUEUE;
    }

    /** Whether this names a destination that goes with the session that made it. */
    public boolean isTemporary() {
        return name.startsWith(TEMPORARY + ".");
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof Address that && kind == that.kind && name.equals(that.name));
    }

    // An enum's own hash differs from run to run, which would make a seeded run unrepeatable.
    @Override
    public int hashCode() {
        return 2 * name.hashCode() + (isQueue() ? 1 : 0);
    }

    @Override
    public String toString() {
        return kind.scheme + name;
    }
}

package io.dragoman.api.message;

import org.jspecify.annotations.Nullable;

/**
 * One named value of a message. Names may repeat.
 *
 * @param value one of the {@link Values}
 * @param untyped whether it is text from a protocol that has no other type, and so may stand for a number or boolean
 */
public record Property(String name, @Nullable Object value, boolean untyped) {
    /** Set by the broker on a routed or dead-lettered message: the address that it was first sent to. */
    public static final String SOURCE = "dragoman_source";

    /** Set by the broker on a dead-lettered message: why. */
    public static final String REASON = "dragoman_reason";

    /** Set by a sender: the milliseconds before the message may be delivered. */
    public static final String DELAY = "dragoman_delay";

    /** A property whose sender chose its type. */
    public static Property typed(String name, @Nullable Object value) {
        return new Property(name, value, false);
    }

    /** A property from a protocol whose properties are all text. */
    public static Property untyped(String name, String text) {
        return new Property(name, text, true);
    }

    /** The value's usual text. */
    public String text() {
        return Values.text(value);
    }
}

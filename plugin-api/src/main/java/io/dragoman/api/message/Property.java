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

    /** Set by the broker on a dead letter that had been routed: the address at which it was given up. */
    public static final String LAST_ADDRESS = "dragoman_last_address";

    /** Set by the broker on a dead letter that a transformer could not read: the route that it was to take. */
    public static final String ROUTE = "dragoman_route";

    /** Set by the broker on a message that crosses a bridge: what tells a repeat, and a loop. */
    public static final String VIA = "dragoman_via";

    /** Set by a sender: the milliseconds before the message may be delivered. */
    public static final String DELAY = "dragoman_delay";

    /** Set by a sender: {@code any} if one of a topic's subscriptions is to get the message, or {@code all}. */
    public static final String DELIVERY = "dragoman_delivery";

    /** Set by a sender: the address that is told if the message expires before anyone has acknowledged it. */
    public static final String NOTIFY_FAILURE = "dragoman_notify_failure";

    /** Set by a sender: a message with the same value as a recent one to the same address is dropped. */
    public static final String DEDUP_ID = "dragoman_dedup_id";

    /** Stands for {@link Message#priority} in a protocol that has no such field. */
    public static final String PRIORITY = "dragoman_priority";

    /** Stands for {@link Message#group} in a protocol that has no such field. */
    public static final String GROUP = "JMSXGroupID";

    /** Set by a sender: a message's number within its group. A negative one ends the group, which may then move on. */
    public static final String GROUP_SEQUENCE = "JMSXGroupSeq";

    /** Whether only the broker sets the property with this name. It is dropped from what a client sends. */
    public static boolean isBrokers(String name) {
        return name.equals(SOURCE)
                || name.equals(REASON)
                || name.equals(LAST_ADDRESS)
                || name.equals(ROUTE)
                || name.equals(VIA);
    }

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

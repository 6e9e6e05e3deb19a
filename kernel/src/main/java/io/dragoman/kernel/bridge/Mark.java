package io.dragoman.kernel.bridge;

import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a message carries over a bridge, as the property {@link Property#VIA}. A topic's message keeps its mark from broker
 * to broker, so that each knows it by whichever way it comes. A queue's may rightly return, and is marked anew at each.
 *
 * @param site the kernel that marked it; 0 if only the hops are known
 * @param number its number there
 * @param place the hash of its address there
 * @param hops how many bridges it has crossed, not counting those that a queue's demand drew it over
 * @param hearsay whether it has been through a foreign broker, whose clients can write anything
 */
public record Mark(long site, long number, int place, int hops, boolean hearsay) {
    /** A message that has crossed more is taken to be in a loop. */
    public static final int MAX_HOPS = 16;

    private static final int RADIX = Character.MAX_RADIX;
    private static final String HEARSAY = "?";

    /** Null if it has none that can be read. */
    public static @Nullable Mark of(Message message) {
        Property property = message.property(Property.VIA);
        String[] parts = property == null ? new String[0] : property.text().split(":", 5);
        if (parts.length < 4) {
            return null;
        }
        try {
            return new Mark(
                    Long.parseLong(parts[0], RADIX),
                    Long.parseLong(parts[1], RADIX),
                    Integer.parseInt(parts[2], RADIX),
                    Math.max(0, Math.min(Integer.parseInt(parts[3]), MAX_HOPS + 1)),
                    parts.length > 4);
        } catch (NumberFormatException garbled) {
            return null;
        }
    }

    /** A message from a foreign broker, with any mark that it has made hearsay. */
    public static Message doubted(Message message) {
        Mark mark = of(message);
        return mark == null ? message : new Mark(mark.site, mark.number, mark.place, mark.hops, true).on(message);
    }

    public Mark withHops(int count) {
        return new Mark(site, number, place, count, hearsay);
    }

    /** The message with this mark in place of any other. */
    public Message on(Message message) {
        return message.toBuilder()
                .overrideProperties(List.of(toProperty()))
                .amended(true)
                .build();
    }

    public Property toProperty() {
        String text = id() + ":" + Integer.toString(place, RADIX) + ":" + hops;
        return Property.typed(Property.VIA, hearsay ? text + ":" + HEARSAY : text);
    }

    /** What no other message of any broker has. */
    public String id() {
        return Long.toString(site, RADIX) + ":" + Long.toString(number, RADIX);
    }
}

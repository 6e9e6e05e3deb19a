package io.dragoman.kernel.destination;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.limit.Refused;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a sender asks of the broker through the properties that start with {@code dragoman_}.
 *
 * @param delayMillis negative for none
 */
record Controls(
        long delayMillis,
        boolean toAny,
        @Nullable Address notifyFailure,
        @Nullable String dedupId) {
    static final Controls NONE = new Controls(-1, false, null, null);

    private static final String PREFIX = "dragoman_";
    private static final int MAX_DEDUP_ID_LENGTH = 256;
    private static final int MAX_QUOTED_LENGTH = 100;
    private static final Pattern WHOLE_NUMBER = Pattern.compile("\\d{1,15}(\\.0*)?");
    private static final List<String> FOR_SENDERS =
            List.of(Property.DELAY, Property.DELIVERY, Property.NOTIFY_FAILURE, Property.DEDUP_ID);

    /** Of a repeated property the first counts. Throws {@link Refused} for one that is malformed or unknown. */
    static Controls of(Message message) {
        return of(message.properties());
    }

    static Controls of(List<Property> properties) {
        Controls controls = NONE;
        for (int i = properties.size() - 1; i >= 0; i--) {
            if (properties.get(i).name().startsWith(PREFIX)) {
                controls = controls.with(properties.get(i));
            }
        }
        return controls;
    }

    /** These, with what the others ask where these ask nothing. A delay is not among it. */
    Controls or(Controls others) {
        return new Controls(
                delayMillis,
                toAny || others.toAny,
                notifyFailure == null ? others.notifyFailure : notifyFailure,
                dedupId == null ? others.dedupId : dedupId);
    }

    Controls onlyAudience() {
        return new Controls(-1, toAny, null, null);
    }

    private Controls with(Property property) {
        return switch (property.name()) {
            case Property.DELAY -> new Controls(delay(property), toAny, notifyFailure, dedupId);
            case Property.DELIVERY -> new Controls(delayMillis, toAny(property), notifyFailure, dedupId);
            case Property.NOTIFY_FAILURE -> new Controls(delayMillis, toAny, address(property), dedupId);
            case Property.DEDUP_ID -> new Controls(delayMillis, toAny, notifyFailure, dedupId(property));
            // A client that passes on what it has received sends these back.
            case Property.SOURCE,
                    Property.LAST_ADDRESS,
                    Property.REASON,
                    Property.ROUTE,
                    Property.VIA,
                    Property.PRIORITY -> this;
            default ->
                throw new Refused(
                        Refusal.Reason.INVALID,
                        "there is no property " + quote(property.name()) + ". Names that start with " + PREFIX
                                + " are the broker's: " + String.join(", ", FOR_SENDERS));
        };
    }

    private static long delay(Property property) {
        String text = property.text().strip();
        if (!WHOLE_NUMBER.matcher(text).matches()) {
            throw malformed(property, "a whole number of milliseconds");
        }
        return (long) Double.parseDouble(text);
    }

    private static boolean toAny(Property property) {
        String text = property.text().strip();
        if (!text.equalsIgnoreCase("any") && !text.equalsIgnoreCase("all")) {
            throw malformed(property, "all or any");
        }
        return text.equalsIgnoreCase("any");
    }

    private static Address address(Property property) {
        Address address;
        try {
            address = AddressPattern.parse(property.text().strip()).exactAddress();
        } catch (IllegalArgumentException noAddress) {
            address = null;
        }
        if (address == null || Events.isEventTopic(address)) {
            throw malformed(property, "an address that can be sent to, such as queue://failures");
        }
        return address;
    }

    private static String dedupId(Property property) {
        String text = property.value() == null ? "" : property.text();
        if (text.isEmpty() || text.length() > MAX_DEDUP_ID_LENGTH) {
            throw malformed(property, "from 1 to " + MAX_DEDUP_ID_LENGTH + " characters");
        }
        return text;
    }

    private static Refused malformed(Property property, String expected) {
        return new Refused(
                Refusal.Reason.INVALID, property.name() + " must be " + expected + ", not " + quote(property.text()));
    }

    private static String quote(String text) {
        return '"' + (text.length() > MAX_QUOTED_LENGTH ? text.substring(0, MAX_QUOTED_LENGTH) + "..." : text) + '"';
    }
}

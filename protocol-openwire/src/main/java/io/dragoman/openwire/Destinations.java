package io.dragoman.openwire;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.activemq.command.ActiveMQDestination;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTempQueue;
import org.apache.activemq.command.ActiveMQTempTopic;
import org.apache.activemq.command.ActiveMQTopic;
import org.jspecify.annotations.Nullable;

/**
 * How OpenWire clients spell addresses. A temporary destination's name is its address without the {@code $temp} segment.
 *
 * <p>The clients split a name at commas, cut it at a question mark and trim it. Where another protocol's name has such
 * characters, they are spelled as percent escapes, and so is a percent sign that would be taken for one.
 */
final class Destinations {
    private static final String TEMPORARY_PREFIX = Address.TEMPORARY + ".";
    private static final String BLANK = "[01][0-9A-F]|20";
    private static final Pattern NEEDS_ESCAPE = Pattern.compile(
            "[,?]|\\A[\\x00- ]|[\\x00- ]\\z|%(?=2C|3F|25)|\\A%(?=" + BLANK + ")|%(?=(" + BLANK + ")\\z)");
    private static final Pattern ESCAPE = Pattern.compile("%(2C|3F|25)|\\A%(" + BLANK + ")|%(" + BLANK + ")\\z");
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private Destinations() {}

    /** The destinations that a composite one lists, or else the one itself. There is at least one. */
    static List<ActiveMQDestination> parts(@Nullable ActiveMQDestination destination) {
        if (destination == null || (destination.isComposite() && destination.getCompositeDestinations().length == 0)) {
            throw Fault.badDestination("a destination needs a name");
        }
        return destination.isComposite() ? List.of(destination.getCompositeDestinations()) : List.of(destination);
    }

    /** Where a message to this destination goes, each place once. */
    static List<Address> addresses(@Nullable ActiveMQDestination destination) {
        return destination != null && !destination.isComposite()
                ? List.of(address(destination))
                : parts(destination).stream()
                        .map(Destinations::address)
                        .distinct()
                        .toList();
    }

    /** The address of a destination that is not composite. Here {@code *} and {@code >} are ordinary characters. */
    private static Address address(ActiveMQDestination destination) {
        String name = unescape(destination.getPhysicalName());
        try {
            return new Address(
                    destination.isQueue() ? Address.Kind.QUEUE : Address.Kind.TOPIC,
                    destination.isTemporary() ? TEMPORARY_PREFIX + name : name);
        } catch (IllegalArgumentException invalid) {
            throw Fault.badDestination(String.valueOf(invalid.getMessage()));
        }
    }

    /** What a consumer means by a destination that is not composite. */
    static AddressPattern pattern(ActiveMQDestination destination) {
        Address written = address(destination);
        try {
            return destination.isTemporary() ? AddressPattern.exactly(written) : AddressPattern.withWildcards(written);
        } catch (IllegalArgumentException invalid) {
            throw Fault.badDestination(String.valueOf(invalid.getMessage()));
        }
    }

    static ActiveMQDestination spell(Address address) {
        if (address.isTemporary() && address.name().length() > TEMPORARY_PREFIX.length()) {
            String name = escape(address.name().substring(TEMPORARY_PREFIX.length()));
            return address.isQueue() ? new ActiveMQTempQueue(name) : new ActiveMQTempTopic(name);
        }
        String name = escape(address.name());
        return address.isQueue() ? new ActiveMQQueue(name) : new ActiveMQTopic(name);
    }

    private static String escape(String name) {
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if (c <= ' ' || c == ',' || c == '?' || c == '%') {
                return NEEDS_ESCAPE
                        .matcher(name)
                        .replaceAll(found ->
                                "%" + HEX.toHexDigits((byte) found.group().charAt(0)));
            }
        }
        return name;
    }

    private static String unescape(String name) {
        if (name.indexOf('%') < 0) {
            return name;
        }
        return ESCAPE.matcher(name)
                .replaceAll(found -> Character.toString(HexFormat.fromHexDigits(found.group(), 1, 3)));
    }
}

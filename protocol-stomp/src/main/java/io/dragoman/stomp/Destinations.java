package io.dragoman.stomp;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Session;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How one client spells addresses. Its names for temporary destinations are its own: each is created when it is first
 * used, and others see it under the broker's name for it.
 *
 * <p>Commas divide a composite destination, unless it starts with {@code queue://} or {@code topic://}. That is how a
 * name with a comma is spelled, so whatever a client is shown can be sent to.
 *
 * <p>Threading: confined to the connection's thread.
 */
final class Destinations {
    private static final String QUEUE = "/queue/";
    private static final String TOPIC = "/topic/";
    private static final String TEMPORARY_QUEUE = "/temp-queue/";
    private static final String TEMPORARY_TOPIC = "/temp-topic/";

    private final Session session;
    private final Completion onCreated;
    private final Map<String, Address> temporaries = new HashMap<>();
    private final Map<Address, String> temporaryNames = new HashMap<>();

    // Most clients send to one place again and again.
    private Bytes lastDestination = Bytes.EMPTY;
    private List<Address> lastTargets = List.of();

    Destinations(Session session, Completion onCreated) {
        this.session = session;
        this.onCreated = onCreated;
    }

    /** Where a SEND goes: one address or more, with no repeats and no wildcards. */
    List<Address> targets(Frame frame) {
        if (lastTargets.isEmpty() || !frame.is(Header.DESTINATION, lastDestination)) {
            String destination = frame.required(Header.DESTINATION);
            lastTargets = parts(destination);
            lastDestination = Bytes.utf8(destination);
        }
        return lastTargets;
    }

    /** What a SUBSCRIBE reads: one pattern or more. */
    List<AddressPattern> sources(String destination) {
        try {
            return parts(destination).stream()
                    .map(AddressPattern::withWildcards)
                    .toList();
        } catch (IllegalArgumentException invalid) {
            throw bad(destination, invalid.getMessage());
        }
    }

    /** One address, whatever commas it holds. */
    Address address(String text) {
        return address(text, Address.Kind.QUEUE);
    }

    /** Whether this is not how {@link #spell} would put it, and yet means the same one address to every client. */
    static boolean isUnusualSpelling(String text) {
        return !text.startsWith(QUEUE)
                && !text.startsWith(TOPIC)
                && !text.startsWith(TEMPORARY_QUEUE)
                && !text.startsWith(TEMPORARY_TOPIC)
                && text.indexOf(',') < 0;
    }

    String spell(Address address) {
        String own = address.isTemporary() ? temporaryNames.get(address) : null;
        return own == null ? usualSpelling(address) : own;
    }

    static String usualSpelling(Address address) {
        if (address.name().indexOf(',') >= 0) {
            return address.toString();
        }
        return (address.isQueue() ? QUEUE : TOPIC) + address.name();
    }

    private List<Address> parts(String destination) {
        if (destination.indexOf(',') < 0 || Address.Kind.of(destination) != null) {
            return List.of(address(destination));
        }
        String[] parts = destination.split(",", Limits.MAX_COMPOSITE_PARTS + 1);
        if (parts.length > Limits.MAX_COMPOSITE_PARTS) {
            throw bad(destination, "a composite has at most " + Limits.MAX_COMPOSITE_PARTS + " parts");
        }
        Set<Address> addresses = new LinkedHashSet<>();
        Address.Kind kindOfFirst = address(parts[0].strip()).kind();
        for (String part : parts) {
            addresses.add(address(part.strip(), kindOfFirst));
        }
        return List.copyOf(addresses);
    }

    private Address address(String text, Address.Kind kindIfBare) {
        try {
            if (text.startsWith(QUEUE)) {
                return Address.queue(text.substring(QUEUE.length()));
            }
            if (text.startsWith(TOPIC)) {
                return Address.topic(text.substring(TOPIC.length()));
            }
            if (text.startsWith(TEMPORARY_QUEUE)) {
                return temporary(text, Address.Kind.QUEUE);
            }
            if (text.startsWith(TEMPORARY_TOPIC)) {
                return temporary(text, Address.Kind.TOPIC);
            }
            return Address.Kind.of(text) == null ? new Address(kindIfBare, text) : Address.parse(text);
        } catch (IllegalArgumentException invalid) {
            throw bad(text, invalid.getMessage());
        }
    }

    private Address temporary(String text, Address.Kind kind) {
        Address address = temporaries.get(text);
        if (address != null) {
            return address;
        }
        if (text.length() > Limits.MAX_NAME_LENGTH) {
            throw bad(text, "a temporary one has at most " + Limits.MAX_NAME_LENGTH + " characters");
        }
        if (temporaries.size() >= Limits.MAX_TEMPORARIES) {
            throw bad(text, "a connection has at most " + Limits.MAX_TEMPORARIES + " temporary ones");
        }
        address = session.createTemporary(kind, onCreated);
        temporaries.put(text, address);
        temporaryNames.put(address, text);
        return address;
    }

    private static Fault bad(String destination, @Nullable String cause) {
        return new Fault("bad destination " + Fault.quoted(destination) + ": " + cause);
    }
}

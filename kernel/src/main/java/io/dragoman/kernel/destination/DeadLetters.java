package io.dragoman.kernel.destination;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.backlog.Conveyor;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.backlog.Marks;
import io.dragoman.kernel.backlog.Storage;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.journal.Catalog;
import io.dragoman.kernel.journal.ItemKind;
import io.dragoman.kernel.limit.Refused;
import io.dragoman.kernel.policy.Setting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Sends messages that are given up to where the policy says.
 *
 * <p>A dead letter is a new message, so the old one may have to be read first, on a {@link Conveyor}. The reason of one
 * that is durable there is a catalog item, with its entry id.
 */
final class DeadLetters {
    private static final int MAX_REASON_LENGTH = 1000;

    private final Facilities facilities;
    private final Destinations destinations;
    private final Map<Long, Letter> unsent = new HashMap<>();
    private @Nullable Conveyor conveyor;

    DeadLetters(Facilities facilities, Destinations destinations) {
        this.facilities = facilities;
        this.destinations = destinations;
    }

    /** Takes over the message of an entry that the caller then removes. */
    void take(Entry entry, String cause) {
        String reason = oneShortLine(cause);
        Message message = entry.message();
        // A consumer may give up a thousand large messages at once, which must not all go into one write.
        if (message != null && unsent.isEmpty() && !facilities.storage().isStrained()) {
            send(message, reason);
            return;
        }
        Catalog catalog = facilities.journal().catalog();
        Conveyor slowWay = conveyor == null ? start(catalog.add(ItemKind.DEAD_LETTER_BACKLOG.begin())) : conveyor;
        long id = slowWay.add(entry, Marks.NONE).id();
        Catalog.Item item = entry.has(Entry.DURABLE)
                ? catalog.add(ItemKind.DEAD_LETTER.begin().putNumber(id).putText(reason))
                : null;
        unsent.put(id, new Letter(reason, item));
    }

    /** Sends a message that is in memory. */
    void send(Message message, String reason) {
        send(message, reason, null);
    }

    /** Sends a message that could not take a route. */
    void send(Untransformed failure) {
        send(failure.message, oneShortLine(failure.reason()), failure.forward.key());
    }

    static boolean isLetter(Message message) {
        return message.property(Property.REASON) != null;
    }

    /** The key of the route that a dead letter could not take; null for any other message. */
    static @Nullable String routeOf(Message letter) {
        Property route = letter.property(Property.ROUTE);
        return route == null ? null : route.text();
    }

    private void send(Message message, String reason, @Nullable String route) {
        Property why = Property.typed(Property.REASON, reason);
        Property source = Property.typed(Property.SOURCE, message.address().toString());
        Property last = Property.typed(Property.LAST_ADDRESS, message.address().toString());
        List<Property> added = message.property(Property.SOURCE) == null ? List.of(source, why) : List.of(last, why);
        List<Property> kept = new ArrayList<>(message.properties());
        kept.removeIf(each -> each.name().equals(Property.ROUTE));
        if (route != null) {
            kept.add(Property.typed(Property.ROUTE, route));
        }
        facilities.traffic().deadLettered++;
        destinations.events().about(Event.Kind.DEAD_LETTERED, message, reason);
        destinations
                .router()
                .sendOwn(message.toBuilder()
                        .address(facilities.policies().at(message.address()).get(Setting.DEAD_LETTER))
                        .properties(kept)
                        .overrideProperties(added)
                        .amended(true)
                        .expiresAt(0)
                        .notBefore(0)
                        .retain(false)
                        .build());
    }

    /** Where a dead letter was given up. Null for any other message. */
    static @Nullable Address lastAddressOf(Message message) {
        Property last = message.property(Property.LAST_ADDRESS);
        Property place = last == null ? message.property(Property.SOURCE) : last;
        try {
            return place == null || message.property(Property.REASON) == null ? null : Address.parse(place.text());
        } catch (IllegalArgumentException setByRouteOrOperator) {
            return null;
        }
    }

    /** A dead letter as it was before, but for its expiry. Throws {@link Refused} for any other message. */
    static Message revived(Message letter) {
        Address address = lastAddressOf(letter);
        if (address == null) {
            throw new Refused(Refusal.Reason.INVALID, "it is not a dead letter");
        }
        boolean routed = letter.property(Property.LAST_ADDRESS) != null;
        Set<String> added = Set.of(Property.REASON, Property.ROUTE, routed ? Property.LAST_ADDRESS : Property.SOURCE);
        return letter.toBuilder()
                .address(address)
                .properties(letter.properties().stream()
                        .filter(each -> !added.contains(each.name()))
                        .toList())
                .build();
    }

    void recover(List<Catalog.Item> items) {
        ItemKind.DEAD_LETTER_BACKLOG.forEach(items, (item, in) -> start(item));
        ItemKind.DEAD_LETTER.forEach(items, (item, in) -> unsent.put(in.getNumber(), new Letter(in.getText(), item)));
    }

    private Conveyor start(Catalog.Item item) {
        Storage storage = facilities.storage();
        conveyor = new Conveyor(storage, facilities.timers(), storage.durableBacklog(item), this::sendLoaded);
        return conveyor;
    }

    private void sendLoaded(Entry entry, Message message) {
        Letter letter = requireNonNull(unsent.remove(entry.id()));
        send(message, letter.reason);
        if (letter.item != null) {
            letter.item.delete();
        }
    }

    /** A reason is a client's text, and must not make the dead letter unreadable to a protocol that is strict. */
    private static String oneShortLine(String reason) {
        StringBuilder line = new StringBuilder();
        reason.codePoints().limit(MAX_REASON_LENGTH).forEach(codePoint -> {
            int type = Character.getType(codePoint);
            boolean printable =
                    type != Character.CONTROL && type != Character.SURROGATE && type != Character.UNASSIGNED;
            line.appendCodePoint(printable ? codePoint : ' ');
        });
        return line.toString();
    }

    private record Letter(String reason, Catalog.@Nullable Item item) {}
}

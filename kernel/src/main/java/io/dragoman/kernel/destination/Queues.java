package io.dragoman.kernel.destination;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.backlog.Backlog;
import io.dragoman.kernel.journal.Catalog;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The queues, which appear on first use. A queue's catalog item is its name; a temporary one has none. */
public final class Queues {
    private static final int QUEUE_BYTES = 900;

    private final Facilities facilities;
    private final DeadLetters deadLetters;
    private final Quota quota;
    private final Map<String, Feed> byName = new HashMap<>();
    private final NavigableMap<String, Feed> inOrder = new TreeMap<>();

    Queues(Facilities facilities, DeadLetters deadLetters) {
        this.facilities = facilities;
        this.deadLetters = deadLetters;
        quota = facilities.quota("queues");
    }

    public @Nullable Feed find(String name) {
        return byName.get(name);
    }

    /** The queues whose names sort after this one, or all of them, in order. */
    public Collection<Feed> after(@Nullable String name) {
        return (name == null ? inOrder : inOrder.tailMap(name, false)).values();
    }

    /** Finds or creates a queue. For a temporary address, the caller checks that it exists. */
    public Feed obtain(Address address) {
        Feed known = byName.get(address.name());
        if (known != null) {
            return known;
        }
        quota.require(cost(address));
        return create(address);
    }

    /** The same for a pattern, which must name one queue. */
    public Feed obtain(AddressPattern pattern) {
        Address address = pattern.exactAddress();
        if (address == null) {
            throw new Refused(Refusal.Reason.UNSUPPORTED, pattern + " has a wildcard, but a consumer reads one queue");
        }
        return obtain(address);
    }

    /** Like {@link #obtain(Address)}, but past the limit if need be. */
    Feed insistOn(Address address) {
        Feed known = byName.get(address.name());
        return known == null ? create(address) : known;
    }

    void deleteTemporary(Address address, Refusal why) {
        Feed queue = byName.remove(address.name());
        if (queue != null) {
            inOrder.remove(address.name());
            quota.give(cost(address));
            queue.delete(why);
        }
    }

    void recover(List<Catalog.Item> items) {
        ItemKind.QUEUE.forEach(
                items,
                (item, in) ->
                        add(Address.queue(in.getText()), facilities.storage().durableBacklog(item)));
    }

    private Feed create(Address address) {
        if (address.isTemporary()) {
            return add(address, facilities.storage().transientBacklog());
        }
        Catalog.Item item =
                facilities.journal().catalog().add(ItemKind.QUEUE.begin().putText(address.name()));
        return add(address, facilities.storage().durableBacklog(item));
    }

    private Feed add(Address address, Backlog backlog) {
        Feed queue = new Feed(address.name(), address, backlog, facilities, deadLetters);
        byName.put(address.name(), queue);
        inOrder.put(address.name(), queue);
        quota.take(cost(address));
        return queue;
    }

    private static long cost(Address address) {
        return QUEUE_BYTES + 2L * address.name().length();
    }
}

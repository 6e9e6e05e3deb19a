package io.dragoman.kernel.destination;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.codec.ByteWriter;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.feed.Feed;
import io.dragoman.kernel.journal.Catalog;
import io.dragoman.kernel.journal.ItemKind;
import io.dragoman.kernel.limit.Quota;
import io.dragoman.kernel.limit.Refused;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The queues, which appear on first use. A queue's catalog item is its name, and a true if it is paused; a temporary one has none. */
public final class Queues {
    private static final int QUEUE_BYTES = 1300;

    private final Catalog catalog;
    private final FeedFactory feeds;
    private final Announcements announcements;
    private final VirtualTopics virtualTopics;
    private final Quota quota;
    private final Runnable requireRoom;
    private final Map<String, Feed> byName = new HashMap<>();
    private final NavigableMap<String, Feed> inOrder = new TreeMap<>();
    private final Map<Feed, Catalog.Item> items = new HashMap<>();

    Queues(
            Facilities facilities,
            FeedFactory feeds,
            Announcements announcements,
            VirtualTopics virtualTopics,
            Runnable requireRoom) {
        this.requireRoom = requireRoom;
        this.catalog = facilities.journal().catalog();
        this.feeds = feeds;
        this.announcements = announcements;
        this.virtualTopics = virtualTopics;
        quota = facilities.budget().largeQuota("queues");
    }

    public @Nullable Feed find(String name) {
        return byName.get(name);
    }

    /** The queues whose names sort after this one, or all of them, in order. */
    public Collection<Feed> after(@Nullable String name) {
        return (name == null ? inOrder : inOrder.tailMap(name, false)).values();
    }

    /** The queues that match, in order, from after this name on. */
    public Stream<Feed> matching(AddressPattern pattern, @Nullable String after) {
        String prefix = pattern.segments().stream()
                .takeWhile(segment -> !segment.equals(AddressPattern.ANY))
                .collect(Collectors.joining("."));
        boolean fromPrefix = after == null || after.compareTo(prefix) < 0;
        return inOrder.tailMap(fromPrefix ? prefix : after, fromPrefix).values().stream()
                .takeWhile(queue -> queue.name().startsWith(prefix))
                .filter(queue -> pattern.matches(requireNonNull(queue.queue())));
    }

    /** Finds or creates a queue. For a temporary address, the caller checks that it exists. */
    public Feed obtain(Address address) {
        Feed known = byName.get(address.name());
        if (known != null) {
            return known;
        }
        requireRoom.run();
        quota.require(cost(address));
        return create(address);
    }

    /** The same for a pattern, which must name one queue. */
    public Feed obtain(AddressPattern pattern) {
        Address address = VirtualTopics.queueFor(pattern);
        if (address == null) {
            throw new Refused(
                    Refusal.Reason.UNSUPPORTED, pattern + " has a wildcard, but a subscription reads one queue");
        }
        return obtain(address);
    }

    /** Like {@link #obtain(Address)}, but past the limit if need be. */
    Feed insistOn(Address address) {
        Feed known = byName.get(address.name());
        return known == null ? create(address) : known;
    }

    /** Stops or resumes a queue's deliveries, across restarts too. */
    public void pause(Feed queue, boolean paused) {
        queue.pause(paused);
        Catalog.Item item = items.get(queue);
        if (item != null) {
            ByteWriter value = ItemKind.QUEUE.begin().putText(queue.name());
            item.update(paused ? value.putBoolean(true) : value);
        }
    }

    /** Deletes a queue that exists. */
    void delete(Address address, Refusal why) {
        Feed queue = requireNonNull(byName.remove(address.name()));
        inOrder.remove(address.name());
        virtualTopics.remove(address);
        quota.give(cost(address));
        queue.delete(why);
        Catalog.Item item = items.remove(queue);
        if (item != null) {
            item.delete();
        }
    }

    void recover(List<Catalog.Item> stored) {
        ItemKind.QUEUE.forEach(stored, (item, in) -> {
            Feed queue = add(Address.queue(in.getText()), item);
            if (in.hasMore() && in.getBoolean()) {
                queue.pause(true);
            }
        });
    }

    private Feed create(Address address) {
        Feed queue = add(
                address,
                address.isTemporary()
                        ? null
                        : catalog.add(ItemKind.QUEUE.begin().putText(address.name())));
        announcements.created(address);
        return queue;
    }

    private Feed add(Address address, Catalog.@Nullable Item item) {
        Feed queue = feeds.queue(address, item);
        byName.put(address.name(), queue);
        inOrder.put(address.name(), queue);
        if (item != null) {
            items.put(queue, item);
        }
        virtualTopics.add(address);
        quota.take(cost(address));
        return queue;
    }

    private static long cost(Address address) {
        return QUEUE_BYTES + 2L * address.name().length();
    }
}

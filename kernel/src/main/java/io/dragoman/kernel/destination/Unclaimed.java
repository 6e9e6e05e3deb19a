package io.dragoman.kernel.destination;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.codec.ByteWriter;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.feed.Feed;
import io.dragoman.kernel.journal.Catalog;
import io.dragoman.kernel.journal.ItemKind;
import io.dragoman.kernel.limit.Quota;
import io.dragoman.kernel.routing.PatternTree;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The messages that topics hold for their first subscription. Each topic's are a feed with no consumer, which goes when
 * it is empty. Its catalog item is the topic's name.
 */
public final class Unclaimed {
    private static final int HOLDING_BYTES = 1500;

    private final Facilities facilities;
    private final FeedFactory feeds;
    private final Quota quota;
    private final PatternTree<Holding> byTopic = new PatternTree<>();

    Unclaimed(Facilities facilities, FeedFactory feeds) {
        this.facilities = facilities;
        this.feeds = feeds;
        quota = facilities.budget().quota("topics that hold messages");
    }

    /** How many messages the topic holds. */
    public long size(Address topic) {
        Holding holding = byTopic.get(AddressPattern.exactly(topic));
        return holding == null ? 0 : holding.feed.backlog().size();
    }

    Feed obtain(Address topic) {
        Holding known = byTopic.get(AddressPattern.exactly(topic));
        if (known != null) {
            return known.feed;
        }
        quota.require(cost(topic));
        ByteWriter value = ItemKind.UNCLAIMED_BACKLOG.begin().putText(topic.name());
        return add(
                topic,
                topic.isTemporary() ? null : facilities.journal().catalog().add(value));
    }

    void forEachWithin(AddressPattern pattern, BiConsumer<Address, Feed> visitor) {
        byTopic.forEachWithin(pattern, holding -> visitor.accept(holding.topic, holding.feed));
    }

    void forEachTopic(Consumer<Address> visitor) {
        byTopic.forEach(holding -> visitor.accept(holding.topic));
    }

    void clear(Address topic) {
        Holding holding = byTopic.get(AddressPattern.exactly(topic));
        if (holding != null) {
            byTopic.remove(AddressPattern.exactly(topic));
            quota.give(cost(topic));
            holding.feed.keepSoleCopies();
            holding.feed.delete(new Refusal(Refusal.Reason.DELETED, topic + " holds nothing more"));
            if (holding.item != null) {
                holding.item.delete();
            }
        }
    }

    void recover(List<Catalog.Item> items) {
        ItemKind.UNCLAIMED_BACKLOG.forEach(items, (item, in) -> add(Address.topic(in.getText()), item));
    }

    private Feed add(Address topic, Catalog.@Nullable Item item) {
        Feed feed = feeds.holding(topic, item);
        byTopic.put(AddressPattern.exactly(topic), new Holding(topic, feed, item));
        quota.take(cost(topic));
        Runnable clearIfEmpty = () -> facilities.timers().after(1000, () -> {
            if (!feed.isDeleted() && feed.backlog().size() == 0) {
                clear(topic);
            }
        });
        feed.whenEmptied(clearIfEmpty);
        clearIfEmpty.run();
        return feed;
    }

    private static long cost(Address topic) {
        return HOLDING_BYTES + Interests.cost(AddressPattern.exactly(topic));
    }

    private record Holding(Address topic, Feed feed, Catalog.@Nullable Item item) {}
}

package io.dragoman.kernel.destination;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.kernel.backlog.Backlog;
import io.dragoman.kernel.backlog.Storage;
import io.dragoman.kernel.feed.Aftermath;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.feed.Feed;
import io.dragoman.kernel.journal.Catalog;
import io.dragoman.kernel.partition.Partitioning;
import io.dragoman.kernel.partition.Share;
import io.dragoman.kernel.policy.Rules;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes feeds, with the rules that apply to them, and lists those that are not queues. */
public final class FeedFactory {
    private final Facilities facilities;
    private final Share share;
    private final Aftermath aftermath;
    private final NavigableMap<Long, Listed> byId = new TreeMap<>();
    // Only for those whose id is not their feed's number.
    private final Map<Feed, Long> ids = new HashMap<>();

    /**
     * A feed that is filled from topics.
     *
     * @param id in a partition it follows from what the feed is for, so that a subscription's parts have the same
     * @param sole its pattern, unless it may have several
     * @param holding true for what a topic holds until it has a subscription
     */
    public record Listed(
            long id,
            Feed feed,
            @Nullable AddressPattern sole,
            Supplier<Stream<AddressPattern>> patterns,
            boolean holding) {
        /** A session's feed counts only while it has a pattern or a message. */
        public boolean subscription() {
            return !holding
                    && (sole != null
                            || feed.backlog().size() > 0
                            || patterns.get().findAny().isPresent());
        }
    }

    FeedFactory(Facilities facilities, Share share, Aftermath aftermath) {
        this.facilities = facilities;
        this.share = share;
        this.aftermath = aftermath;
    }

    /**
     * With a catalog item the feed is durable, and starts with whatever was recovered for that item.
     *
     * @param owner tells it from others of this name and pattern, and reads the same in every partition
     */
    public Feed subscription(String name, Object owner, AddressPattern topics, Catalog.@Nullable Item item) {
        Feed feed = make(name, topics, item);
        return list(new Listed(idOf(feed, owner, topics), feed, topics, () -> Stream.of(topics), false));
    }

    /** Like {@link #subscription}, for one whose patterns come and go. */
    public Feed inbox(
            String name, Object owner, Supplier<Stream<AddressPattern>> patterns, Catalog.@Nullable Item item) {
        Feed feed = make(name, null, item);
        return list(new Listed(idOf(feed, owner, null), feed, null, patterns, false));
    }

    public @Nullable Listed find(long id) {
        return byId.get(id);
    }

    public @Nullable Listed listing(Feed feed) {
        Listed listed = byId.get(ids.getOrDefault(feed, feed.number()));
        return listed != null && listed.feed == feed ? listed : null;
    }

    /** Those with higher ids, in order. Borrowed. */
    public Collection<Listed> after(long id) {
        return byId.tailMap(id, false).values();
    }

    /** A pattern that spans the partitions has a part in each, and would be counted as often. */
    public boolean isCountedHere(Listed listed) {
        return share.index() == 0
                || listed.patterns
                        .get()
                        .anyMatch(pattern -> share.partitioning().of(pattern) != Partitioning.EVERYWHERE);
    }

    Feed holding(Address topic, Catalog.@Nullable Item item) {
        AddressPattern pattern = AddressPattern.exactly(topic);
        Feed feed = make(topic.name(), pattern, item);
        return list(new Listed(feed.number(), feed, pattern, Stream::empty, true));
    }

    void forget(Feed feed) {
        Listed listed = listing(feed);
        if (listed != null) {
            byId.remove(listed.id);
            ids.remove(feed);
        }
    }

    Rules rulesFor(@Nullable AddressPattern topics) {
        return topics == null
                ? facilities.policies().defaults()
                : facilities.policies().covering(topics);
    }

    Feed queue(Address address, Catalog.@Nullable Item item) {
        return new Feed(
                address.name(), address, facilities.policies().at(address), backlog(item), facilities, aftermath);
    }

    private Feed make(String name, @Nullable AddressPattern topics, Catalog.@Nullable Item item) {
        return new Feed(name, null, rulesFor(topics), backlog(item), facilities, aftermath);
    }

    private long idOf(Feed feed, Object owner, @Nullable AddressPattern topics) {
        if (share.isWhole()) {
            return feed.number();
        }
        byte[] purpose = (owner + "\0" + feed.name() + "\0" + topics).getBytes(StandardCharsets.UTF_8);
        long id = UUID.nameUUIDFromBytes(purpose).getLeastSignificantBits() >>> 1;
        // One connection may ask for the same twice, and then does so in the same order everywhere.
        while (byId.containsKey(id)) {
            id++;
        }
        ids.put(feed, id);
        return id;
    }

    private Feed list(Listed listed) {
        byId.put(listed.id, listed);
        return listed.feed();
    }

    private Backlog backlog(Catalog.@Nullable Item item) {
        Storage storage = facilities.storage();
        return item == null ? storage.transientBacklog() : storage.durableBacklog(item);
    }
}

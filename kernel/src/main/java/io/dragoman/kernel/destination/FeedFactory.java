package io.dragoman.kernel.destination;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.kernel.backlog.Backlog;
import io.dragoman.kernel.backlog.Storage;
import io.dragoman.kernel.feed.Aftermath;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.feed.Feed;
import io.dragoman.kernel.journal.Catalog;
import io.dragoman.kernel.policy.Rules;
import java.util.Collection;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes feeds, with the rules that apply to them, and lists those that are not queues. */
public final class FeedFactory {
    private final Facilities facilities;
    private final Aftermath aftermath;
    private final NavigableMap<Long, Listed> byNumber = new TreeMap<>();

    /**
     * A feed that is filled from topics.
     *
     * @param sole its pattern, unless it may have several
     * @param holding true for what a topic holds until it has a subscription
     */
    public record Listed(
            Feed feed, @Nullable AddressPattern sole, Supplier<Stream<AddressPattern>> patterns, boolean holding) {
        /** A session's feed counts only while it has a pattern or a message. */
        public boolean subscription() {
            return !holding
                    && (sole != null
                            || feed.backlog().size() > 0
                            || patterns.get().findAny().isPresent());
        }
    }

    FeedFactory(Facilities facilities, Aftermath aftermath) {
        this.facilities = facilities;
        this.aftermath = aftermath;
    }

    /**
     * With a catalog item the feed is durable, and starts with whatever was recovered for that item.
     *
     */
    public Feed subscription(String name, AddressPattern topics, Catalog.@Nullable Item item) {
        return list(new Listed(make(name, topics, item), topics, () -> Stream.of(topics), false));
    }

    /** Like {@link #subscription}, for one whose patterns come and go. */
    public Feed inbox(String name, Supplier<Stream<AddressPattern>> patterns, Catalog.@Nullable Item item) {
        return list(new Listed(make(name, null, item), null, patterns, false));
    }

    public @Nullable Listed find(long number) {
        return byNumber.get(number);
    }

    /** Those that are younger than the feed with this number, oldest first. Borrowed. */
    public Collection<Listed> after(long number) {
        return byNumber.tailMap(number, false).values();
    }

    Feed holding(Address topic, Catalog.@Nullable Item item) {
        AddressPattern pattern = AddressPattern.exactly(topic);
        return list(new Listed(make(topic.name(), pattern, item), pattern, Stream::empty, true));
    }

    void forget(Feed feed) {
        byNumber.remove(feed.number());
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

    private Feed list(Listed listed) {
        byNumber.put(listed.feed().number(), listed);
        return listed.feed();
    }

    private Backlog backlog(Catalog.@Nullable Item item) {
        Storage storage = facilities.storage();
        return item == null ? storage.transientBacklog() : storage.durableBacklog(item);
    }
}

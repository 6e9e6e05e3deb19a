package io.dragoman.kernel.destination;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Assurance;
import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.codec.ByteWriter;
import io.dragoman.kernel.codec.NameCodec;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.feed.Feed;
import io.dragoman.kernel.journal.Catalog;
import io.dragoman.kernel.journal.ItemKind;
import io.dragoman.kernel.policy.Setting;
import io.dragoman.kernel.time.Timers;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The groups in which sessions compete for the messages of some topics. A group lasts while it has members, and is
 * durable from when a durable session joins. Its catalog item is its name and pattern.
 */
public final class Groups {
    private final Facilities facilities;
    private final Destinations destinations;
    private final Map<Key, Group> groups = new LinkedHashMap<>();

    Groups(Facilities facilities, Destinations destinations) {
        this.facilities = facilities;
        this.destinations = destinations;
    }

    /** Adds a member, and returns the feed that it reads. */
    public Feed join(String name, AddressPattern pattern, boolean durable) {
        Key key = new Key(name, pattern);
        Group known = groups.get(key);
        Group group = known == null ? create(key, null) : known;
        if (durable && group.item == null) {
            ByteWriter out = ItemKind.GROUP.begin().putText(name);
            NameCodec.writePattern(out, pattern);
            group.item = facilities.journal().catalog().add(out);
            group.feed.backlog().makeDurable(group.item.number());
        }
        endGrace(group);
        if (group.members++ == 0) {
            destinations.topics().subscribe(group.interest(), known == null, false);
        }
        return group.feed;
    }

    /** The same for a member that is being recovered. Nothing is replayed: that would change what is being read. */
    public Feed restoreMember(String name, AddressPattern pattern) {
        Group group = requireNonNull(groups.get(new Key(name, pattern)));
        if (group.members++ == 0) {
            destinations.interests().add(group.interest());
        }
        return group.feed;
    }

    /** If the last member was lost with its connection, the group stays for the policy's grace. */
    public void leave(String name, AddressPattern pattern, boolean lost) {
        Key key = new Key(name, pattern);
        Group group = groups.get(key);
        if (group == null || --group.members > 0) {
            return;
        }
        long graceMillis = lost ? group.feed.rules().millis(Setting.SUBSCRIPTION_GRACE) : 0;
        if (graceMillis == 0) {
            dissolve(key, group);
        } else {
            destinations.subscriptionQuota().take(Interests.cost(pattern) + TopicSubscriptions.SUBSCRIPTION_BYTES);
            group.grace = facilities.timers().after(graceMillis, () -> dissolve(key, group));
        }
    }

    /** Once the sessions are recovered, ends the groups that none of them joined. */
    public void dissolveEmpty() {
        dissolveEmpty(pattern -> true);
    }

    /** The feeds of all groups. */
    public List<Feed> feeds() {
        return groups.values().stream().map(group -> group.feed).toList();
    }

    /** The topic is being deleted, and its groups' members have left. */
    void deleteAll(Address topic) {
        dissolveEmpty(pattern -> topic.equals(pattern.exactAddress()));
    }

    /** Ends the group that reads this feed, if there is one and its members have left. */
    void delete(Feed feed) {
        new LinkedHashMap<>(groups).forEach((key, group) -> {
            if (group.feed == feed && group.members == 0) {
                dissolve(key, group);
            }
        });
    }

    void recover(List<Catalog.Item> items) {
        ItemKind.GROUP.forEach(items, (item, in) -> create(new Key(in.getText(), NameCodec.readPattern(in)), item));
    }

    private Group create(Key key, Catalog.@Nullable Item item) {
        Group group =
                new Group(key.pattern, destinations.feeds().subscription(key.name, "group", key.pattern, item), item);
        groups.put(key, group);
        return group;
    }

    private void dissolveEmpty(Predicate<AddressPattern> test) {
        new LinkedHashMap<>(groups).forEach((key, group) -> {
            if (group.members == 0 && test.test(key.pattern)) {
                dissolve(key, group);
            }
        });
    }

    // A last member that has left may still be in the middle of a delivery, so the feed waits for that.
    private void dissolve(Key key, Group group) {
        endGrace(group);
        destinations.interests().remove(group.feed, key.pattern);
        group.feed.fates().whenSettled(() -> {
            if (group.members == 0 && group.grace == null && groups.remove(key, group)) {
                group.feed.delete(new Refusal(Refusal.Reason.DELETED, "the group has no members"));
                if (group.item != null) {
                    group.item.delete();
                }
            }
        });
    }

    private void endGrace(Group group) {
        if (group.grace != null) {
            group.grace.cancel();
            group.grace = null;
            destinations
                    .subscriptionQuota()
                    .give(Interests.cost(group.pattern) + TopicSubscriptions.SUBSCRIPTION_BYTES);
        }
    }

    private record Key(String name, AddressPattern pattern) {}

    private static final class Group {
        final AddressPattern pattern;
        final Feed feed;
        Catalog.@Nullable Item item;
        Timers.@Nullable Timer grace;
        int members;

        Group(AddressPattern pattern, Feed feed, Catalog.@Nullable Item item) {
            this.pattern = pattern;
            this.feed = feed;
            this.item = item;
        }

        Interest interest() {
            return new Interest(feed, pattern, Assurance.EXACTLY_ONCE, null, null, false, true, null);
        }
    }
}

package io.dragoman.kernel.destination;

import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Assurance;
import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.codec.ByteWriter;
import io.dragoman.kernel.codec.NameCodec;
import io.dragoman.kernel.journal.Catalog;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The groups in which sessions compete for the messages of some topics. A group lasts while it has members, and is
 * durable from when a durable session joins. Its catalog item is its name and pattern.
 */
public final class Groups {
    private final Facilities facilities;
    private final Interests interests;
    private final FeedFactory feeds;
    private final Map<Key, Group> groups = new LinkedHashMap<>();

    Groups(Facilities facilities, Interests interests, FeedFactory feeds) {
        this.facilities = facilities;
        this.interests = interests;
        this.feeds = feeds;
    }

    /** Adds a member, and returns the feed that it reads. */
    public Feed join(String name, AddressPattern pattern, boolean durable) {
        Key key = new Key(name, pattern);
        Group group = groups.get(key);
        if (group == null) {
            group = create(key, null);
        }
        if (durable && group.item == null) {
            ByteWriter out = ItemKind.GROUP.begin().putText(name);
            NameCodec.writePattern(out, pattern);
            group.item = facilities.journal().catalog().add(out);
            group.feed.backlog().makeDurable(group.item.number());
        }
        if (group.members++ == 0) {
            interests.add(new Interest(group.feed, pattern, Assurance.EXACTLY_ONCE, null, null, false, true, null));
        }
        return group.feed;
    }

    public void leave(String name, AddressPattern pattern) {
        Key key = new Key(name, pattern);
        Group group = groups.get(key);
        if (group != null) {
            group.members--;
            dissolveIfEmpty(key, group);
        }
    }

    /** Once the sessions are recovered, ends the groups that none of them joined. */
    public void dissolveEmpty() {
        List.copyOf(groups.entrySet()).forEach(entry -> dissolveIfEmpty(entry.getKey(), entry.getValue()));
    }

    /** The feeds of all groups. */
    public List<Feed> feeds() {
        return groups.values().stream().map(group -> group.feed).toList();
    }

    void recover(List<Catalog.Item> items) {
        ItemKind.GROUP.forEach(items, (item, in) -> create(new Key(in.getText(), NameCodec.readPattern(in)), item));
    }

    private Group create(Key key, Catalog.@Nullable Item item) {
        Group group = new Group(feeds.subscription(key.name, item), item);
        groups.put(key, group);
        return group;
    }

    // A last member that has left may still be in the middle of a delivery, so the feed waits for that.
    private void dissolveIfEmpty(Key key, Group group) {
        if (group.members > 0) {
            return;
        }
        interests.remove(group.feed, key.pattern);
        group.feed.whenSettled(() -> {
            if (group.members == 0 && groups.remove(key, group)) {
                group.feed.delete(new Refusal(Refusal.Reason.DELETED, "the group has no members"));
                if (group.item != null) {
                    group.item.delete();
                }
            }
        });
    }

    private record Key(String name, AddressPattern pattern) {}

    private static final class Group {
        final Feed feed;
        Catalog.@Nullable Item item;
        int members;

        Group(Feed feed, Catalog.@Nullable Item item) {
            this.feed = feed;
            this.item = item;
        }
    }
}

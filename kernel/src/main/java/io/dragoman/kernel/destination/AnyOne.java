package io.dragoman.kernel.destination;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Assurance;
import io.dragoman.api.message.Message;
import io.dragoman.kernel.backlog.Conveyor;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.backlog.Storage;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.feed.Feed;
import io.dragoman.kernel.journal.Catalog;
import io.dragoman.kernel.journal.ItemKind;
import io.dragoman.kernel.limit.Quota;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives a message to just one of its topic's subscriptions, and to another if that one ends first.
 *
 * <p>Subscriptions take turns, those with consumers before those without. A group stays with its subscription: the
 * first groups are remembered, and past the limit a hash places the rest.
 */
final class AnyOne {
    private static final int GROUP_BYTES = 160;

    private final Facilities facilities;
    private final BiConsumer<Entry, Message> reassign;
    private final Quota quota;
    private final Map<Key, Feed> groups = new HashMap<>();
    private @Nullable Conveyor orphans;
    private boolean overflowed;

    AnyOne(Facilities facilities, BiConsumer<Entry, Message> reassign) {
        this.facilities = facilities;
        this.reassign = reassign;
        quota = facilities.budget().smallQuota("groups");
    }

    /**
     * Says whether the message is stored.
     *
     * @param holding takes it if no subscription will
     */
    boolean deliver(Arrival arrival, Junction junction, @Nullable Feed holding) {
        Message message = arrival.message();
        if (message.group() == null
                || orphans == null
                || orphans.size() == 0
                || facilities.budget().isFilledTo(100)) {
            return assign(arrival, junction, holding);
        }
        // Older messages of its group may be among the orphans.
        orphans.add(
                arrival.id(),
                arrival.parcel(),
                arrival.flags() | (message.persistent() ? Entry.DURABLE : 0),
                arrival.marks());
        return message.persistent();
    }

    /** The same for an orphan whose turn has come. */
    boolean assign(Arrival arrival, Junction junction, @Nullable Feed holding) {
        Interest chosen = choose(arrival, junction);
        if (chosen == null) {
            return holding != null && arrival.enter(holding, Entry.SOLE_COPY);
        }
        int bequest = bequest(chosen, arrival.message().persistent());
        return arrival.enter(chosen, Entry.SOLE_COPY | bequest) || bequest != 0;
    }

    /** The flags that keep a persistent message safe with a subscription that would not store it: a crash ends that too. */
    int bequest(Interest interest, boolean persistent) {
        if (!persistent || (interest.feed().backlog().isDurable() && interest.assurance() != Assurance.AT_MOST_ONCE)) {
            return 0;
        }
        orphans();
        return Entry.DURABLE | Entry.BEQUEATHED;
    }

    void adopt(Entry orphan) {
        orphans().add(orphan, orphan.marks().withLabel(0));
    }

    /** A subscription has ended, so its groups may go elsewhere. */
    void forgetEnded() {
        groups.entrySet().removeIf(group -> {
            boolean ended = group.getValue().isDeleted();
            quota.give(ended ? group.getKey().cost() : 0);
            return ended;
        });
    }

    void recover(List<Catalog.Item> items) {
        ItemKind.ORPHAN_BACKLOG.forEach(items, (item, in) -> start(item));
    }

    private Conveyor orphans() {
        return orphans == null ? start(facilities.journal().catalog().add(ItemKind.ORPHAN_BACKLOG.begin())) : orphans;
    }

    private Conveyor start(Catalog.Item item) {
        Storage storage = facilities.storage();
        orphans = new Conveyor(storage, facilities.timers(), storage.orphanBacklog(item), reassign);
        return orphans;
    }

    private @Nullable Interest choose(Arrival arrival, Junction junction) {
        List<Interest> willing = junction.audience.stream()
                .filter(interest ->
                        arrival.isWantedBy(interest) && interest.feed().isFirstOffer(arrival.id()))
                .toList();
        String group = arrival.message().group();
        if (willing.isEmpty() || group == null) {
            return willing.isEmpty() ? null : next(willing, junction);
        }
        Key key = new Key(arrival.message().address(), group);
        Feed owner = groups.get(key);
        for (Interest interest : willing) {
            if (interest.feed() == owner) {
                return interest;
            }
        }
        overflowed |= owner == null && !quota.hasRoomFor(key.cost());
        if (owner == null && overflowed) {
            return Collections.max(willing, Comparator.comparingLong(interest -> affinity(group, interest.feed())));
        }
        Interest chosen = next(willing, junction);
        quota.take(owner == null ? key.cost() : 0);
        groups.put(key, chosen.feed());
        return chosen;
    }

    private static Interest next(List<Interest> willing, Junction junction) {
        List<Interest> present = willing.stream()
                .filter(interest -> interest.feed().takerCount() > 0)
                .toList();
        List<Interest> candidates = present.isEmpty() ? willing : present;
        return candidates.get(Math.floorMod(junction.turn++, candidates.size()));
    }

    private static long affinity(String group, Feed feed) {
        return new SplittableRandom((long) group.hashCode() << 32 ^ feed.number()).nextLong();
    }

    private record Key(Address topic, String group) {
        long cost() {
            return GROUP_BYTES + 2L * (topic.name().length() + group.length());
        }
    }
}

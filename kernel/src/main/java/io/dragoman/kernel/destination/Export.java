package io.dragoman.kernel.destination;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.backlog.Backlog;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.backlog.Lane;
import io.dragoman.kernel.backlog.Marks;
import io.dragoman.kernel.codec.ByteWriter;
import io.dragoman.kernel.feed.Capacity;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.feed.Room;
import io.dragoman.kernel.journal.Catalog;
import io.dragoman.kernel.journal.ItemKind;
import io.dragoman.kernel.limit.Refused;
import io.dragoman.kernel.partition.Consignment;
import io.dragoman.kernel.partition.Share;
import io.dragoman.kernel.policy.Rules;
import io.dragoman.kernel.policy.Setting;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * One line of messages for another partition. A message joins it in the write that takes it from its sender, and leaves it
 * once that partition has stored it. Senders wait here while the far end is full.
 *
 * <p>Only what is on disk is sent, since a crash could take back anything else. Its catalog item is the partition, the
 * lane and the highest stored id that has left, which no later run may use again.
 */
final class Export extends Room {
    // The bits of an entry's label.
    private static final long TO_ANY = 1;
    private static final long WATCHED = 2;

    private static final long RETRY_MILLIS = 100;
    private static final int SHORT_BACKLOG = 4096;

    private final Facilities facilities;
    private final Share share;
    private final Executor kernel;
    private final Key key;
    private final Catalog.Item item;
    private final Backlog backlog;
    private boolean moving;
    private boolean refused;

    /** The lane is the name of a queue with a limit, which must hold up no other destination; or else empty. */
    record Key(int partition, String lane) {
        ByteWriter encode(long highestId) {
            return ItemKind.EXPORT.begin().putNumber(partition).putText(lane).putNumber(highestId);
        }
    }

    Export(Facilities facilities, Share share, Executor kernel, Key key, Catalog.Item item) {
        super(facilities.agenda());
        this.facilities = facilities;
        this.share = share;
        this.kernel = kernel;
        this.key = key;
        this.item = item;
        backlog = facilities.storage().durableBacklog(item);
        backlog.belongTo("on the way to partition " + key.partition);
        keepMoving(0);
    }

    @Override
    public @Nullable Address deletedQueue() {
        return null;
    }

    /** Says whether a sender must wait, or throws {@link Refused} if the destination's policy rejects the message. */
    boolean holdsBack(Message message, Rules rules) {
        Capacity.Limits limits = message.address().isQueue() ? Capacity.Limits.of(rules) : Capacity.Limits.NONE;
        limits.requireCouldFit(message.address(), 1, message.footprint());
        if (limits.whenFull() == Setting.WhenFull.DROP_OLDEST) {
            return refused;
        }
        if (refused && limits.whenFull() == Setting.WhenFull.REJECT) {
            throw limits.full(message.address());
        }
        return refused || !limits.fit(backlog, 1, message.footprint());
    }

    /** Refuses while this is one of the long backlogs that fill the broker. */
    void requireRoom() {
        if (backlog.size() > SHORT_BACKLOG && facilities.budget().isFilledTo(100)) {
            throw new Refused(
                    Refusal.Reason.LIMIT,
                    "the broker holds as many messages as its heap allows, and " + backlog.size()
                            + " of them wait for partition " + key.partition);
        }
    }

    long size() {
        return backlog.size();
    }

    /** Says whether that stores it. */
    boolean add(Arrival arrival, boolean toAny, boolean watched) {
        long label = (toAny ? TO_ANY : 0) | (watched ? WATCHED : 0);
        boolean stored = arrival.message().persistent();
        backlog.add(arrival.id(), arrival.parcel(), Lane.PLAIN, stored ? Entry.DURABLE : 0, new Marks(label, 0));
        keepMoving(0);
        return stored;
    }

    private void keepMoving(long delayMillis) {
        if (!moving && backlog.size() > 0) {
            moving = true;
            facilities
                    .timers()
                    .after(
                            delayMillis,
                            () -> facilities
                                    .storage()
                                    .loader()
                                    .load(Integer.MAX_VALUE, backlog::selectFirst, this::send));
        }
    }

    private void send(List<Entry> entries) {
        List<Consignment.Item> items = entries.stream().map(Export::itemOf).toList();
        Consignment consignment = new Consignment(share.index(), share.run(), key.lane, items);
        facilities.journal().afterSync(() -> {
            CompletableFuture<Integer> unused = share.carrier()
                    .carry(key.partition, consignment)
                    .whenComplete((taken, failure) -> kernel.execute(() -> answered(items, taken)));
        });
    }

    private void answered(List<Consignment.Item> items, @Nullable Integer taken) {
        moving = false;
        if (taken != null) {
            remove(items.subList(0, taken));
            refused = taken < items.size();
            roomMayBeFree();
        }
        keepMoving(taken == null || taken == 0 ? RETRY_MILLIS : 0);
    }

    private void remove(List<Consignment.Item> gone) {
        long highestStoredId = 0;
        for (Consignment.Item each : gone) {
            backlog.remove(requireNonNull(backlog.find(Lane.PLAIN, each.id())));
            highestStoredId = each.stored() ? each.id() : highestStoredId;
        }
        if (highestStoredId != 0) {
            item.update(key.encode(highestStoredId));
        }
    }

    private static Consignment.Item itemOf(Entry entry) {
        long label = entry.marks().label();
        return new Consignment.Item(
                entry.id(),
                entry.has(Entry.DURABLE),
                (label & TO_ANY) != 0,
                (label & WATCHED) != 0,
                requireNonNull(entry.message()));
    }
}

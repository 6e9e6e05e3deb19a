package io.dragoman.kernel.destination;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Message;
import io.dragoman.kernel.backlog.Backlog;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.backlog.Lane;
import io.dragoman.kernel.codec.ByteReader;
import io.dragoman.kernel.codec.ByteWriter;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.journal.Catalog;
import io.dragoman.kernel.journal.ItemKind;
import io.dragoman.kernel.limit.Quota;
import io.dragoman.kernel.routing.PatternTree;
import io.dragoman.kernel.time.Timers;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The last retained message of each topic. The messages are entries of a backlog that nobody consumes, so they live on
 * disk like any others. A value's catalog item is its topic, entry id, persistence, expiry and sender.
 */
public final class RetainedValues {
    private static final int VALUE_BYTES = 200;

    private final Facilities facilities;
    private final Quota quota;
    private final PatternTree<Value> byTopic = new PatternTree<>();
    private @Nullable Backlog backlog;

    RetainedValues(Facilities facilities) {
        this.facilities = facilities;
        quota = facilities.budget().quota("retained values");
    }

    void forEachWithin(AddressPattern pattern, Consumer<Value> visitor) {
        byTopic.forEachWithin(pattern, visitor);
    }

    public void forEachTopic(Consumer<Address> visitor) {
        byTopic.forEach(value -> visitor.accept(value.topic));
    }

    public boolean has(Address topic) {
        return byTopic.get(AddressPattern.exactly(topic)) != null;
    }

    /** The entry of a topic's value, or null if it has none. */
    public @Nullable Entry find(Address topic) {
        Value value = byTopic.get(AddressPattern.exactly(topic));
        return value == null ? null : entryOf(value);
    }

    public void clear(Address topic) {
        Value value = byTopic.get(AddressPattern.exactly(topic));
        if (value != null) {
            remove(value);
        }
    }

    /** The memory that retaining this message would add. */
    long growthFrom(Message message) {
        return clears(message) || has(message.address()) ? 0 : cost(message.address());
    }

    void requireRoom(long bytes) {
        if (bytes > 0) {
            quota.require(bytes);
        }
    }

    /** Makes the message its topic's value, or clears that if its body is empty. */
    void retain(Arrival arrival) {
        Message message = arrival.message();
        ClientName sender = arrival.sender();
        long id = arrival.id();
        clear(message.address());

        if (clears(message)) {
            return;
        }
        if (backlog == null) {
            backlog = facilities.storage().durableBacklog(catalog().add(ItemKind.RETAINED_BACKLOG.begin()));
        }
        backlog.add(id, arrival.parcel(), Lane.PLAIN, arrival.flags() | Entry.DURABLE, arrival.marks());
        ByteWriter out =
                ItemKind.RETAINED_VALUE.begin().putText(message.address().name());
        out.putNumber(id).putBoolean(message.persistent()).putNumber(message.expiresAt());
        out.putBoolean(sender != null);
        Catalog.Item item = catalog().add(sender == null ? out : sender.write(out));
        add(new Value(item, message.address(), id, message.persistent(), sender), message.expiresAt());
    }

    void recover(List<Catalog.Item> items) {
        ItemKind.RETAINED_BACKLOG.forEach(
                items, (item, in) -> backlog = facilities.storage().durableBacklog(item));
        ItemKind.RETAINED_VALUE.forEach(items, this::recover);
    }

    private void recover(Catalog.Item item, ByteReader in) {
        Address topic = Address.topic(in.getText());
        long entryId = in.getNumber();
        boolean persistent = in.getBoolean();
        long expiresAt = in.getNumber();
        add(new Value(item, topic, entryId, persistent, in.getBoolean() ? ClientName.read(in) : null), expiresAt);
    }

    private void add(Value value, long expiresAt) {
        byTopic.put(AddressPattern.exactly(value.topic), value);
        quota.take(cost(value.topic));
        if (expiresAt != 0) {
            value.expiry = facilities.timers().at(expiresAt, () -> remove(value));
        }
    }

    private void remove(Value value) {
        requireNonNull(backlog).remove(entryOf(value));
        value.item.delete();
        byTopic.remove(AddressPattern.exactly(value.topic));
        quota.give(cost(value.topic));
        if (value.expiry != null) {
            value.expiry.cancel();
        }
    }

    Entry entryOf(Value value) {
        return requireNonNull(requireNonNull(backlog).find(Lane.PLAIN, value.entryId));
    }

    private Catalog catalog() {
        return facilities.journal().catalog();
    }

    private static boolean clears(Message message) {
        return message.body().structure() == null && message.body().content().length() == 0;
    }

    private static long cost(Address topic) {
        return VALUE_BYTES + Interests.cost(AddressPattern.exactly(topic));
    }

    static final class Value {
        final Catalog.Item item;
        final Address topic;
        final long entryId;
        final boolean persistent;
        final @Nullable ClientName sender;
        Timers.@Nullable Timer expiry;

        Value(Catalog.Item item, Address topic, long entryId, boolean persistent, @Nullable ClientName sender) {
            this.item = item;
            this.topic = topic;
            this.entryId = entryId;
            this.persistent = persistent;
            this.sender = sender;
        }
    }
}

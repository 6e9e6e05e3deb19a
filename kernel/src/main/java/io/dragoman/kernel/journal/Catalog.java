package io.dragoman.kernel.journal;

import io.dragoman.api.message.Bytes;
import io.dragoman.kernel.codec.ByteReader;
import io.dragoman.kernel.codec.ByteWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/**
 * The small things that outlive the process, such as queues and sessions, as numbered values that their owners encode.
 * Confined to the kernel's thread.
 *
 * <p>On disk a change is the item's number and its new value; an empty value deletes it. A number is not given out
 * again while the log mentions it.
 */
public final class Catalog {
    private static final int CHANGE_BYTES = 8;
    private static final byte[] DELETED = new byte[0];

    private final Ledger ledger;
    private final Supplier<Batch> openBatch;
    private final Map<Long, Item> leastRecentlyWrittenFirst = new LinkedHashMap<>();
    private LongConsumer onDeletion = number -> {};
    private long lastNumber;

    Catalog(Ledger ledger, Supplier<Batch> openBatch) {
        this.ledger = ledger;
        this.openBatch = openBatch;
    }

    /** Stores a new item, whose value is not empty. */
    public Item add(ByteWriter value) {
        Item item = new Item(++lastNumber);
        item.update(value);
        return item;
    }

    /** Stores an item under the number that it had in another journal. */
    public Item put(long number, byte[] value) {
        lastNumber = Math.max(lastNumber, number);
        Item item = obtain(number);
        item.write(value);
        return item;
    }

    /** No item has had a higher number. */
    public long lastNumber() {
        return lastNumber;
    }

    public boolean contains(long number) {
        return leastRecentlyWrittenFirst.containsKey(number);
    }

    /** Tells the listener the number of each item whose deletion a replay meets. */
    public void watchDeletions(LongConsumer listener) {
        onDeletion = listener;
    }

    /** All items, in the order in which they were first added. */
    public List<Item> items() {
        return leastRecentlyWrittenFirst.values().stream()
                .sorted(Comparator.comparingLong(Item::number))
                .toList();
    }

    /** Writes again the items that keep this segment alive, until the open batch has this many bytes of them. */
    public void moveOutOf(int segment, int maxBytes) {
        while (!leastRecentlyWrittenFirst.isEmpty() && openBatch.get().catalog.size() < maxBytes) {
            Item first = leastRecentlyWrittenFirst.values().iterator().next();
            if (Position.segment(first.position) > segment) {
                return;
            }
            first.write(first.value);
        }
    }

    void replay(ByteReader changes, int segment) {
        while (changes.hasMore()) {
            replayOne(changes, segment);
        }
    }

    /** Each record is a segment's number and then a change. The first is a deletion, which keeps the last number used. */
    Snapshot snapshot() {
        record Copy(int segment, long number, Bytes value) {}
        List<Copy> copies = new ArrayList<>(leastRecentlyWrittenFirst.size() + 1);
        copies.add(new Copy(0, lastNumber, Bytes.wrap(DELETED)));
        for (Item item : leastRecentlyWrittenFirst.values()) {
            copies.add(new Copy(Position.segment(item.position), item.number, Bytes.wrap(item.value)));
        }
        return chunks -> {
            for (Copy copy : copies) {
                chunks.next().putNumber(copy.segment).putNumber(copy.number).putBytes(copy.value);
            }
        };
    }

    void restore(ByteReader chunk) {
        while (chunk.hasMore()) {
            replayOne(chunk, chunk.getInt());
        }
    }

    private void replayOne(ByteReader in, int segment) {
        long number = in.getNumber();
        lastNumber = Math.max(lastNumber, number);
        byte[] value = in.getBytes().toArray();
        obtain(number).set(value, Position.in(segment));
        if (value.length == 0) {
            onDeletion.accept(number);
        }
    }

    private Item obtain(long number) {
        Item known = leastRecentlyWrittenFirst.get(number);
        return known == null ? new Item(number) : known;
    }

    /** One stored value. A change joins the open batch. */
    public final class Item {
        private final long number;
        private byte[] value = DELETED;
        private long position;

        private Item(long number) {
            this.number = number;
        }

        /** Positive, and the item's for life. */
        public long number() {
            return number;
        }

        public ByteReader read() {
            return new ByteReader(value);
        }

        public void update(ByteWriter newValue) {
            write(newValue.toArray());
        }

        public void delete() {
            write(DELETED);
        }

        private void write(byte[] newValue) {
            Batch batch = openBatch.get();
            batch.catalog.putNumber(number).putBytes(Bytes.wrap(newValue));
            set(newValue, Position.in(batch.segment));
        }

        private void set(byte[] newValue, long writtenAt) {
            if (leastRecentlyWrittenFirst.remove(number) != null) {
                ledger.drop(position, CHANGE_BYTES + value.length);
            }
            value = newValue;
            position = writtenAt;
            if (value.length > 0) {
                ledger.hold(position, CHANGE_BYTES + value.length);
                leastRecentlyWrittenFirst.put(number, this);
            }
        }
    }
}

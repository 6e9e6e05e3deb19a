package io.dragoman.kernel.journal;

import io.dragoman.api.message.Bytes;
import io.dragoman.kernel.codec.ByteReader;
import io.dragoman.kernel.codec.ByteWriter;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
            long number = changes.getNumber();
            lastNumber = Math.max(lastNumber, number);
            Item known = leastRecentlyWrittenFirst.get(number);
            (known == null ? new Item(number) : known).set(changes.getBytes().toArray(), Position.of(segment, 0));
        }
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
            set(newValue, batch.position);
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

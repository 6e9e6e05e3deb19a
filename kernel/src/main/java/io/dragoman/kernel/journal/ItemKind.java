package io.dragoman.kernel.journal;

import io.dragoman.kernel.codec.ByteReader;
import io.dragoman.kernel.codec.ByteWriter;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;

/** The kinds of catalog item. The code is the first byte of an item, and its owner's class describes the rest. */
public enum ItemKind {
    QUEUE(1),
    RETAINED_BACKLOG(2),
    RETAINED_VALUE(3),
    DURABLE_SUBSCRIPTION(4),
    GROUP(5),
    SESSION(6),
    SESSION_SUBSCRIPTION(7),
    SESSION_KEY(8),
    DEAD_LETTER_BACKLOG(9),
    DEAD_LETTER(10),
    TOPIC(11),
    UNCLAIMED_BACKLOG(12),
    ORPHAN_BACKLOG(13),
    DEDUP_ID(14),
    FAILURE_NOTICE(15),
    PRODUCER(16),
    PREPARED_BRANCH(17),
    COMMITTED_BRANCH(18),
    /** The store is being filled from another, and is not whole. */
    UNFINISHED_IMPORT(19),
    SITE(23),
    RECEIPTS(24),
    // The rest are found only in a cluster's partitions.
    EXPORT(20),
    IMPORT(21),
    DECIDED_BRANCH(22);

    private final int code;

    ItemKind(int code) {
        this.code = code;
    }

    /** The kind of the item whose value the reader stands at. It then stands after the code. */
    public static ItemKind read(ByteReader value) {
        int code = value.getByte();
        return Arrays.stream(values())
                .filter(kind -> kind.code == code)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("no kind of item has the code " + code));
    }

    /** Starts the value of an item of this kind. */
    public ByteWriter begin() {
        return new ByteWriter().putByte(code);
    }

    /** Visits each item of this kind, with a reader that stands after the code. */
    public void forEach(List<Catalog.Item> items, BiConsumer<Catalog.Item, ByteReader> visitor) {
        for (Catalog.Item item : items) {
            ByteReader in = item.read();
            if (in.getByte() == code) {
                visitor.accept(item, in);
            }
        }
    }
}

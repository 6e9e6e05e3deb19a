package io.dragoman.kernel.upkeep;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.backlog.StoredEntry;
import io.dragoman.kernel.codec.ByteReader;
import io.dragoman.kernel.codec.NameCodec;
import io.dragoman.kernel.destination.ClientName;
import io.dragoman.kernel.journal.ItemKind;
import io.dragoman.kernel.journal.StoreException;
import io.dragoman.kernel.partition.Partitioning;
import io.dragoman.kernel.session.StoredSession;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Deals a single broker's {@link Contents} out to partitions, each thing to where a cluster would have put it. Confined to
 * one thread.
 *
 * <p>An unfinished exactly-once exchange cannot be dealt out. A send's key does not say which partition its repeat will go
 * to, and a delivery's ticket may be one that another partition gives out. Either would come to swallow a later message.
 */
public final class Split implements Contents {
    private static final int OBSTACLES_NAMED = 10;

    private final Partitioning partitioning;
    private final List<? extends Contents> partitions;
    private final Map<Long, Item> items = new LinkedHashMap<>();
    // By the numbers that entries know them by. Each goes with the first entry that does.
    private final Map<Long, Item> notices = new HashMap<>();
    private final Set<String> obstacles = new LinkedHashSet<>();
    private boolean itemsDealt;
    private long messages;

    /** The partitions are in order. */
    public Split(Partitioning partitioning, List<? extends Contents> partitions) {
        this.partitioning = partitioning;
        this.partitions = partitions;
    }

    @Override
    public void item(long number, ItemKind kind, Bytes fields) {
        Item item = new Item(number, kind, fields, new BitSet());
        if (kind == ItemKind.FAILURE_NOTICE) {
            notices.put(item.read().getNumber(), item);
        } else {
            items.put(number, item);
        }
    }

    @Override
    public void entry(StoredEntry entry, Message message) throws IOException {
        dealItems();
        if (entry.holder() != 0 && (entry.flags() & Entry.EXACTLY_ONCE) != 0) {
            refuseSession(entry.holder());
        }
        if (!obstacles.isEmpty()) {
            return;
        }
        BitSet places = requireNonNull(items.get(entry.backlog())).places;
        int own = home(message.address());
        Contents partition = partitions.get(places.get(own) ? own : places.nextSetBit(0));
        Item notice = notices.remove(entry.notice());
        if (notice != null) {
            partition.item(notice.number, notice.kind, notice.fields);
        }
        partition.entry(entry.unheld(), message);
        messages++;
    }

    /**
     * Returns how many messages there were, counting each queue's and subscription's copy.
     *
     * @throws StoreException if anything could not be dealt out. It says what to do, and the partitions are of no use
     */
    public long finish() throws IOException {
        dealItems();
        if (!obstacles.isEmpty()) {
            throw new StoreException("the store cannot be divided among partitions yet. Start the single broker and:"
                    + obstacles.stream()
                            .limit(OBSTACLES_NAMED)
                            .map(obstacle -> " " + obstacle + ";")
                            .collect(Collectors.joining())
                    + (obstacles.size() > OBSTACLES_NAMED
                            ? " do the like in " + (obstacles.size() - OBSTACLES_NAMED) + " more cases;"
                            : "")
                    + " then stop it and import again");
        }
        for (Item notice : notices.values()) {
            partitions.get(0).item(notice.number, notice.kind, notice.fields);
        }
        return messages;
    }

    /** Only once all have come, since a session's subscriptions say where it has pieces. */
    private void dealItems() throws IOException {
        if (itemsDealt) {
            return;
        }
        itemsDealt = true;
        items.values().forEach(this::place);
        for (Item item : items.values()) {
            for (int partition : item.places.stream().toArray()) {
                Bytes fields = item.kind == ItemKind.SESSION ? sessionIn(partition, item) : item.fields;
                partitions.get(partition).item(item.number, item.kind, fields);
            }
        }
    }

    private void place(Item item) {
        ByteReader in = item.read();
        BitSet places = item.places;
        switch (item.kind) {
            case QUEUE -> places.set(home(Address.queue(in.getText())));
            case TOPIC, UNCLAIMED_BACKLOG, RETAINED_VALUE -> places.set(home(Address.topic(in.getText())));
            case DEDUP_ID -> places.set(home(NameCodec.readAddress(in)));
            case DURABLE_SUBSCRIPTION -> span(NameCodec.readPattern(in), places);
            case GROUP -> {
                in.getText();
                span(NameCodec.readPattern(in), places);
            }
            case SESSION -> places.set(home(new StoredSession(in).name()));
            case SESSION_SUBSCRIPTION -> {
                Item session = requireNonNull(items.get(in.getNumber()));
                span(NameCodec.readPattern(in), places);
                session.places.or(places);
            }
            // What a partition is never asked about does it no harm.
            case RETAINED_BACKLOG, ORPHAN_BACKLOG, PRODUCER, COMMITTED_BRANCH, RECEIPTS ->
                places.set(0, partitioning.count());
            // Any partition passes a dead letter on.
            case DEAD_LETTER_BACKLOG, DEAD_LETTER -> places.set(0);
            // Each partition numbers its own messages, and so needs a name of its own.
            case SITE -> places.clear();
            case SESSION_KEY -> refuseSession(in.getNumber());
            case PREPARED_BRANCH ->
                obstacles.add("let the transaction manager commit or roll back its prepared XA branches");
            default -> throw new StoreException("the store is not a single broker's: it has an item of " + item.kind);
        }
    }

    private Bytes sessionIn(int partition, Item item) {
        StoredSession session = new StoredSession(item.read());
        return partition == home(session.name())
                ? session.home(item.places.stream()
                        .filter(other -> other != partition)
                        .boxed()
                        .toList())
                : session.piece();
    }

    private void refuseSession(long number) {
        Item holder = requireNonNull(items.get(number));
        if (holder.kind == ItemKind.SESSION) {
            ClientName name = new StoredSession(holder.read()).name();
            obstacles.add("let the " + name.namespace() + " client \"" + name.id()
                    + "\" connect and finish its exactly-once exchanges, or delete its session");
        }
    }

    /** Any partition will do for an event topic. */
    private int home(Address address) {
        int partition = partitioning.of(address);
        return partition == Partitioning.EVERYWHERE ? 0 : partition;
    }

    private int home(ClientName name) {
        return partitioning.ofSession(name.namespace(), name.user(), name.id());
    }

    private void span(AddressPattern pattern, BitSet places) {
        int partition = partitioning.of(pattern);
        if (partition == Partitioning.EVERYWHERE) {
            places.set(0, partitioning.count());
        } else {
            places.set(partition);
        }
    }

    private record Item(long number, ItemKind kind, Bytes fields, BitSet places) {
        ByteReader read() {
            return new ByteReader(fields.array(), fields.offset(), fields.offset() + fields.length());
        }
    }
}

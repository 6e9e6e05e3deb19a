package io.dragoman.kernel.session;

import io.dragoman.kernel.codec.ByteWriter;
import io.dragoman.kernel.destination.ClientName;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.journal.Catalog;
import io.dragoman.kernel.journal.ItemKind;
import io.dragoman.kernel.limit.Quota;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The serial numbers that each producer's messages have had, as a few ranges. What is forgotten can only cause a repeat,
 * never a loss: the oldest range goes when there are too many, and the longest silent producer when the quota is full.
 *
 * <p>A producer's catalog item is its name and its ranges, and is written with each of its stored messages.
 */
final class Serials {
    private static final int MAX_RANGES = 16;
    private static final int PRODUCER_BYTES = 900;

    private final Catalog catalog;
    private final Quota quota;
    private final Map<ClientName, Producer> longestSilentFirst = new LinkedHashMap<>(16, 0.75f, true);

    Serials(Facilities facilities) {
        catalog = facilities.journal().catalog();
        quota = facilities.budget().smallQuota("producers");
    }

    boolean contains(ClientName name, long number) {
        Producer producer = longestSilentFirst.get(name);
        return producer != null && producer.contains(number);
    }

    void add(ClientName name, long number, boolean stored) {
        Producer producer = longestSilentFirst.get(name);
        if (producer == null) {
            while (!quota.hasRoomFor(cost(name)) && !longestSilentFirst.isEmpty()) {
                forget(longestSilentFirst.keySet().iterator().next());
            }
            producer = remember(name);
        }
        producer.add(number);
        if (stored) {
            ByteWriter out = name.write(ItemKind.PRODUCER.begin());
            producer.lastByFirst.forEach((first, last) -> out.putSigned(first).putSigned(last));
            if (producer.item == null) {
                producer.item = catalog.add(out);
            } else {
                producer.item.update(out);
            }
        }
    }

    void forget(ClientName name) {
        Producer producer = longestSilentFirst.remove(name);
        if (producer != null) {
            quota.give(cost(name));
            if (producer.item != null) {
                producer.item.delete();
            }
        }
    }

    void recover(List<Catalog.Item> items) {
        ItemKind.PRODUCER.forEach(items, (item, in) -> {
            Producer producer = remember(ClientName.read(in));
            producer.item = item;
            while (in.hasMore()) {
                producer.lastByFirst.put(in.getSigned(), in.getSigned());
            }
        });
    }

    private Producer remember(ClientName name) {
        Producer producer = new Producer();
        longestSilentFirst.put(name, producer);
        quota.take(cost(name));
        return producer;
    }

    private static long cost(ClientName name) {
        return PRODUCER_BYTES + 3L * name.id().length();
    }

    private static final class Producer {
        final TreeMap<Long, Long> lastByFirst = new TreeMap<>();
        Catalog.@Nullable Item item;

        boolean contains(long number) {
            Map.Entry<Long, Long> range = lastByFirst.floorEntry(number);
            return range != null && number <= range.getValue();
        }

        void add(long number) {
            Map.Entry<Long, Long> before = lastByFirst.floorEntry(number);
            Long endOfNext = number == Long.MAX_VALUE ? null : lastByFirst.remove(number + 1);
            lastByFirst.put(
                    before != null && before.getValue() == number - 1 ? before.getKey() : number,
                    endOfNext == null ? number : endOfNext);
            if (lastByFirst.size() > MAX_RANGES) {
                lastByFirst.pollFirstEntry();
            }
        }
    }
}

package io.dragoman.kernel.destination;

import io.dragoman.api.message.Address;
import io.dragoman.kernel.feed.Capacity;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.journal.Catalog;
import io.dragoman.kernel.journal.ItemKind;
import io.dragoman.kernel.limit.Quota;
import io.dragoman.kernel.partition.Share;
import io.dragoman.kernel.policy.Rules;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;

/** The lines of messages that wait to go to other partitions. One that has been made stays. */
final class Exports {
    private static final int EXPORT_BYTES = 1000;

    private final Facilities facilities;
    private final Share share;
    private final Executor kernel;
    private final Quota quota;
    private final Map<Export.Key, Export> byKey = new HashMap<>();

    Exports(Facilities facilities, Share share, Executor kernel) {
        this.facilities = facilities;
        this.share = share;
        this.kernel = kernel;
        quota = facilities.budget().smallQuota("lines to other partitions");
    }

    /** The line to another partition's destination. Past the quota, a queue with a limit shares the common one. */
    Export toward(Address address, Rules rules) {
        int partition = share.partitioning().of(address);
        Export.Key key =
                new Export.Key(partition, address.isQueue() && Capacity.isLimited(rules) ? address.name() : "");
        if (!byKey.containsKey(key) && !quota.hasRoomFor(cost(key))) {
            key = new Export.Key(partition, "");
        }
        Export known = byKey.get(key);
        return known == null ? add(key, facilities.journal().catalog().add(key.encode(0))) : known;
    }

    long size() {
        return byKey.values().stream().mapToLong(Export::size).sum();
    }

    void recover(List<Catalog.Item> items) {
        ItemKind.EXPORT.forEach(items, (item, in) -> {
            add(new Export.Key(in.getInt(), in.getText()), item);
            facilities.storage().skipPast(in.getNumber());
        });
    }

    private Export add(Export.Key key, Catalog.Item item) {
        Export export = new Export(facilities, share, kernel, key, item);
        byKey.put(key, export);
        quota.take(cost(key));
        return export;
    }

    private static long cost(Export.Key key) {
        return EXPORT_BYTES + 3L * key.lane().length();
    }
}

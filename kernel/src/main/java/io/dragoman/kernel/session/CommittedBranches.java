package io.dragoman.kernel.session;

import io.dragoman.api.message.Bytes;
import io.dragoman.kernel.codec.ByteWriter;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.journal.Catalog;
import io.dragoman.kernel.journal.ItemKind;
import io.dragoman.kernel.limit.Quota;
import io.dragoman.kernel.time.Timers;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The branches that were lately committed and that a client may replay, having missed the answer. When the quota is full,
 * the oldest is forgotten. Each is a catalog item, written with its commit: its id and its {@link Openings}.
 */
final class CommittedBranches {
    private static final long KEPT_MILLIS = 10 * 60_000;
    private static final int BRANCH_BYTES = 500;

    private final Facilities facilities;
    private final Quota quota;
    private final Map<Bytes, Known> oldestFirst = new LinkedHashMap<>();

    CommittedBranches(Facilities facilities) {
        this.facilities = facilities;
        quota = facilities.budget().smallQuota("committed branches");
    }

    boolean contains(Bytes id) {
        return oldestFirst.containsKey(id);
    }

    boolean wasOpenedBy(Bytes id, long request) {
        Known known = oldestFirst.get(id);
        return known != null && known.openings.contains(request);
    }

    void add(Bytes id, Openings openings) {
        if (openings.isEmpty()) {
            return;
        }
        while (!quota.hasRoomFor(cost(id, openings)) && !oldestFirst.isEmpty()) {
            forget(oldestFirst.keySet().iterator().next());
        }
        ByteWriter out = openings.write(ItemKind.COMMITTED_BRANCH.begin().putBytes(id));
        remember(id, openings, facilities.journal().catalog().add(out));
    }

    void forget(Bytes id) {
        Known known = oldestFirst.remove(id);
        if (known != null) {
            quota.give(cost(id, known.openings));
            known.timer.cancel();
            known.item.delete();
        }
    }

    /** The time starts again, since no client could replay while the broker was down. */
    void recover(List<Catalog.Item> items) {
        ItemKind.COMMITTED_BRANCH.forEach(items, (item, in) -> {
            Bytes id = Bytes.wrap(in.getBytes().toArray());
            Openings openings = new Openings();
            openings.restore(in);
            remember(id, openings, item);
        });
    }

    private void remember(Bytes id, Openings openings, Catalog.Item item) {
        oldestFirst.put(id, new Known(openings, item, facilities.timers().after(KEPT_MILLIS, () -> forget(id))));
        quota.take(cost(id, openings));
    }

    // The catalog keeps a copy of the id in memory.
    private static long cost(Bytes id, Openings openings) {
        return BRANCH_BYTES + 2L * id.length() + openings.footprint();
    }

    private record Known(Openings openings, Catalog.Item item, Timers.Timer timer) {}
}

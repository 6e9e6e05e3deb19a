package io.dragoman.kernel.session;

import io.dragoman.kernel.journal.Catalog;
import io.dragoman.kernel.journal.ItemKind;
import io.dragoman.kernel.limit.Quota;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The keys of one session's exactly-once sends. A durable session's are catalog items: its number and the key. */
final class SendKeys {
    private static final int KEY_BYTES = 200;

    private final Catalog catalog;
    private final Quota quota;
    private final long durableSession;
    private final Map<Integer, Catalog.@Nullable Item> items = new HashMap<>();

    /** The session's number is 0 unless it is durable. */
    SendKeys(Catalog catalog, Quota quota, long durableSession) {
        this.catalog = catalog;
        this.quota = quota;
        this.durableSession = durableSession;
    }

    boolean contains(int key) {
        return items.containsKey(key);
    }

    void requireRoom() {
        quota.require(KEY_BYTES);
    }

    void add(int key) {
        restore(
                key,
                durableSession == 0
                        ? null
                        : catalog.add(ItemKind.SESSION_KEY
                                .begin()
                                .putNumber(durableSession)
                                .putFixedInt(key)));
    }

    void restore(int key, Catalog.@Nullable Item item) {
        items.put(key, item);
        quota.take(KEY_BYTES);
    }

    boolean remove(int key) {
        if (!contains(key)) {
            return false;
        }
        release(items.remove(key));
        return true;
    }

    void clear() {
        items.values().forEach(this::release);
        items.clear();
    }

    private void release(Catalog.@Nullable Item item) {
        quota.give(KEY_BYTES);
        if (item != null) {
            item.delete();
        }
    }
}

package io.dragoman.kernel.destination;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Address;
import io.dragoman.kernel.codec.ByteWriter;
import io.dragoman.kernel.codec.NameCodec;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.journal.Catalog;
import io.dragoman.kernel.journal.ItemKind;
import io.dragoman.kernel.limit.Quota;
import io.dragoman.kernel.policy.Setting;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The last {@code dragoman_dedup_id}s that were sent to each address. The id of a stored message is a catalog item,
 * written with it: the address and the id. When the quota is full, the oldest of all is forgotten.
 */
final class DedupIds {
    private static final int ID_BYTES = 300;

    private final Facilities facilities;
    private final Quota quota;
    private final Map<Address, Map<String, Known>> byAddress = new HashMap<>();
    private final Set<Known> oldestFirst = new LinkedHashSet<>();

    DedupIds(Facilities facilities) {
        this.facilities = facilities;
        quota = facilities.budget().quota("duplicate ids");
    }

    boolean contains(Address address, String id) {
        return byAddress.getOrDefault(address, Map.of()).containsKey(id);
    }

    void add(Address address, String id, boolean stored) {
        Catalog.Item item = null;
        if (stored && !address.isTemporary()) {
            ByteWriter out = ItemKind.DEDUP_ID.begin();
            NameCodec.writeAddress(out, address);
            item = facilities.journal().catalog().add(out.putText(id));
        }
        Known known = new Known(address, id, item);
        while (!quota.hasRoomFor(known.cost()) && !oldestFirst.isEmpty()) {
            forget(oldestFirst.iterator().next());
        }
        Map<String, Known> window = remember(known);
        long limit = facilities.policies().at(address).get(Setting.DEDUP_WINDOW);
        while (window.size() > limit) {
            forget(window.values().iterator().next());
        }
    }

    void clear(Address address) {
        List.copyOf(byAddress.getOrDefault(address, Map.of()).values()).forEach(this::forget);
    }

    void recover(List<Catalog.Item> items) {
        ItemKind.DEDUP_ID.forEach(items, (item, in) -> {
            Known known = new Known(NameCodec.readAddress(in), in.getText(), item);
            // Ids that are not valid Unicode may have been stored alike. No item may go while they are read.
            if (contains(known.address, known.id)) {
                facilities.timers().after(0, item::delete);
            } else {
                remember(known);
            }
        });
    }

    private Map<String, Known> remember(Known known) {
        Map<String, Known> window = byAddress.computeIfAbsent(known.address, unused -> new LinkedHashMap<>(2));
        window.put(known.id, known);
        oldestFirst.add(known);
        quota.take(known.cost());
        return window;
    }

    private void forget(Known known) {
        Map<String, Known> window = requireNonNull(byAddress.get(known.address));
        window.remove(known.id);
        if (window.isEmpty()) {
            byAddress.remove(known.address);
        }
        oldestFirst.remove(known);
        quota.give(known.cost());
        if (known.item != null) {
            known.item.delete();
        }
    }

    private record Known(Address address, String id, Catalog.@Nullable Item item) {
        long cost() {
            return ID_BYTES + 2L * (address.name().length() + id.length());
        }
    }
}

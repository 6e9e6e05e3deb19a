package io.dragoman.kernel.destination;

import io.dragoman.api.message.Message;
import io.dragoman.kernel.codec.ByteWriter;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.journal.Catalog;
import io.dragoman.kernel.journal.ItemKind;
import io.dragoman.kernel.limit.Refused;
import io.dragoman.kernel.partition.Consignment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Takes in what other partitions send, each message once. A lane's catalog item is its source, its name and the highest
 * stored id that has come by it, and is written with that message.
 */
public final class Imports {
    private final Facilities facilities;
    private final Destinations destinations;
    private final Map<Key, Receipt> receipts = new HashMap<>();

    Imports(Facilities facilities, Destinations destinations) {
        this.facilities = facilities;
        this.destinations = destinations;
    }

    /** Takes messages until one finds no room, and says how many of the first are here. The answer is owed a sync. */
    public int accept(Consignment consignment) {
        Key key = new Key(consignment.source(), consignment.lane());
        Receipt receipt = receipts.computeIfAbsent(key, unused -> new Receipt());
        if (receipt.run != consignment.run()) {
            receipt.run = consignment.run();
            receipt.highestIdOfRun = 0;
        }
        long storedBefore = receipt.highestStoredId;
        int taken = 0;
        for (Consignment.Item each : consignment.items()) {
            if (each.id() > (each.stored() ? receipt.highestStoredId : receipt.highestIdOfRun)) {
                if (!arrive(each)) {
                    break;
                }
                receipt.highestIdOfRun = each.id();
                receipt.highestStoredId = each.stored() ? each.id() : receipt.highestStoredId;
            }
            taken++;
        }
        if (receipt.highestStoredId != storedBefore) {
            save(key, receipt);
        }
        return taken;
    }

    void recover(List<Catalog.Item> items) {
        ItemKind.IMPORT.forEach(items, (item, in) -> {
            Receipt receipt = new Receipt();
            receipts.put(new Key(in.getInt(), in.getText()), receipt);
            receipt.item = item;
            receipt.highestStoredId = in.getNumber();
        });
    }

    private boolean arrive(Consignment.Item item) {
        Message message = item.message();
        Plan plan;
        try {
            plan = destinations.planner().planImport(message, item.toAny(), item.watched());
        } catch (Refused nowhereToGo) {
            destinations.router().giveUp(message, nowhereToGo);
            return true;
        }
        if (!plan.fitsNow(facilities.storeRoom().isFull())) {
            return false;
        }
        // A consumer that saw it before the sync could get it again as new.
        destinations.router().deliver(plan, null, item.stored());
        return true;
    }

    private void save(Key key, Receipt receipt) {
        ByteWriter value = ItemKind.IMPORT.begin().putNumber(key.source).putText(key.lane);
        value.putNumber(receipt.highestStoredId);
        if (receipt.item == null) {
            receipt.item = facilities.journal().catalog().add(value);
        } else {
            receipt.item.update(value);
        }
    }

    private record Key(int source, String lane) {}

    private static final class Receipt {
        Catalog.@Nullable Item item;
        long highestStoredId;
        long run;
        long highestIdOfRun;
    }
}

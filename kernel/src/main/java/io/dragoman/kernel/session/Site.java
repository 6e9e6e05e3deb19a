package io.dragoman.kernel.session;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Identifier;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import io.dragoman.kernel.backlog.Storage;
import io.dragoman.kernel.bridge.Demand;
import io.dragoman.kernel.bridge.Mark;
import io.dragoman.kernel.codec.ByteWriter;
import io.dragoman.kernel.destination.ClientName;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.journal.Catalog;
import io.dragoman.kernel.journal.ItemKind;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * This kernel among those that bridges join: it marks the messages that leave, and knows those that come again.
 *
 * <p>Its catalog item is made when the first bridge needs it. It holds its name, which is a random number, and a ceiling over
 * the numbers in its marks. A later run starts above that even if its clock has gone back, or the far side would take new
 * messages for repeats.
 */
final class Site {
    /** How much a bridge's session may have unsettled. */
    static final int WINDOW_BYTES = 4 << 20;

    /** How much of the far side's may wait for full queues while it is still read, for its demand may be what makes room. */
    static final int WAITING_BYTES = 3 * WINDOW_BYTES;

    // The ceiling is raised so far ahead that it is on disk long before it is reached.
    private static final long HEADROOM = 1L << 32;

    private final Catalog catalog;
    private final Storage storage;
    private final Receipts receipts;
    private Catalog.@Nullable Item item;
    private long name;
    private long ceiling;

    Site(Facilities facilities) {
        catalog = facilities.journal().catalog();
        storage = facilities.storage();
        receipts = new Receipts(facilities);
    }

    void recover(List<Catalog.Item> items) {
        ItemKind.SITE.forEach(items, (found, in) -> {
            item = found;
            name = in.getNumber();
            ceiling = in.getNumber();
            storage.skipPast(ceiling);
        });
        receipts.recover(items);
    }

    /** A bridge is about to use it, once what this writes has been synced. */
    void open() {
        name = name == 0 ? new SecureRandom().nextLong(1, 1L << Demand.SITE_BITS) : name;
        keepCeilingAbove(storage.nextId());
    }

    long name() {
        return name;
    }

    /** A message as it leaves. Its mark's id is the same each time that it is sent. */
    Message mark(Message message, long number, boolean countsAsHop) {
        keepCeilingAbove(number);
        Mark before = Mark.of(message);
        int hops = (before == null ? 0 : before.hops()) + (countsAsHop ? 1 : 0);
        // What a route has made of a message is a new one, which the first broker may want too.
        boolean passesThrough = before != null
                && before.site() != 0
                && !message.address().isQueue()
                && message.property(Property.SOURCE) == null;
        Mark mark = before != null && passesThrough
                ? before.withHops(hops)
                : new Mark(name(), number, message.address().hashCode(), hops, false);
        List<Property> properties = new ArrayList<>(message.properties());
        // It has had its delay, and its own id would have it dropped if it flowed back.
        properties.removeIf(each -> each.name().equals(Property.DELAY)
                || each.name().equals(Property.DEDUP_ID)
                || each.name().equals(Property.VIA));
        properties.add(mark.toProperty());
        return message.toBuilder()
                .properties(properties)
                .id(message.id() == null ? new Identifier("ID:dragoman:" + mark.id()) : message.id())
                .amended(true)
                .build();
    }

    /** Whether a message with this mark has been at this address before. */
    boolean knows(Mark mark, Address address, ClientName bridge) {
        if (address.isQueue() && mark.hearsay()) {
            return false;
        }
        return (!address.isQueue() && mark.site() == name() && mark.place() == address.hashCode())
                || receipts.contains(seriesOf(mark, address, bridge), receiptOf(mark, address));
    }

    /** Hearsay leaves no receipt, with which it could have a later message dropped. */
    void remember(Mark mark, Address address, ClientName bridge, boolean stored) {
        if (!mark.hearsay()) {
            receipts.add(seriesOf(mark, address, bridge), receiptOf(mark, address), stored);
        }
    }

    private void keepCeilingAbove(long number) {
        if (number + HEADROOM > ceiling) {
            ceiling = number + 2 * HEADROOM;
            ByteWriter value = ItemKind.SITE.begin().putNumber(name).putNumber(ceiling);
            if (item == null) {
                item = catalog.add(value);
            } else {
                item.update(value);
            }
        }
    }

    // A queue's message is repeated over the same bridge alone, so no other's traffic pushes out its receipt.
    private static Receipts.Name seriesOf(Mark mark, Address address, ClientName bridge) {
        return new Receipts.Name(mark.site(), address.isQueue() ? bridge.user() + "/" + bridge.id() : "");
    }

    private static Receipts.Receipt receiptOf(Mark mark, Address address) {
        return new Receipts.Receipt(mark.number(), address.hashCode());
    }
}

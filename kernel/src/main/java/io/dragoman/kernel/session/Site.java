package io.dragoman.kernel.session;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Identifier;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import io.dragoman.kernel.bridge.Demand;
import io.dragoman.kernel.bridge.Mark;
import io.dragoman.kernel.destination.ClientName;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.journal.Catalog;
import io.dragoman.kernel.journal.ItemKind;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;

/**
 * This kernel among those that bridges join: it marks the messages that leave, and knows those that come again. Its name
 * is a random number, made and stored as a catalog item when the first bridge needs it.
 */
final class Site {
    private final Catalog catalog;
    private final Receipts receipts;
    private long name;

    Site(Facilities facilities) {
        catalog = facilities.journal().catalog();
        receipts = new Receipts(facilities);
    }

    void recover(List<Catalog.Item> items) {
        ItemKind.SITE.forEach(items, (item, in) -> name = in.getNumber());
        receipts.recover(items);
    }

    long name() {
        if (name == 0) {
            name = new SecureRandom().nextLong(1, 1L << Demand.SITE_BITS);
            catalog.add(ItemKind.SITE.begin().putNumber(name));
        }
        return name;
    }

    /** A message as it leaves. Its mark's id is the same each time that it is sent. */
    Message mark(Message message, long number, boolean countsAsHop) {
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

    // A queue's message is repeated over the same bridge alone, so no other's traffic pushes out its receipt.
    private static Receipts.Name seriesOf(Mark mark, Address address, ClientName bridge) {
        return new Receipts.Name(mark.site(), address.isQueue() ? bridge.user() + "/" + bridge.id() : "");
    }

    private static Receipts.Receipt receiptOf(Mark mark, Address address) {
        return new Receipts.Receipt(mark.number(), address.hashCode());
    }
}

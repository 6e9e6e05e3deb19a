package io.dragoman.kernel.session;

import io.dragoman.kernel.codec.ByteWriter;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.journal.Catalog;
import io.dragoman.kernel.journal.ItemKind;
import io.dragoman.kernel.limit.Quota;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The marks of the latest messages that came over bridges, by which a repeat is known. What is forgotten can only cause a
 * repeat, never a loss: the oldest of a series go when it is full, and those of the longest when the quota is.
 *
 * <p>A catalog item is a series' name and some of its receipts. Each stored message has one written with it, and a full
 * page's are replaced by one.
 */
final class Receipts {
    static final int MAX_PER_SERIES = 65_536;

    private static final int PAGE_SIZE = 64;
    private static final int RECEIPT_BYTES = 100;

    private final Catalog catalog;
    private final Quota quota;
    private final Map<Name, Series> byName = new LinkedHashMap<>();

    /**
     * Receipts that push each other out.
     *
     * @param link the bridge that they came over; empty if they may come over any
     */
    record Name(long site, String link) {}

    /** @param place the hash of the address that it came to */
    record Receipt(long number, int place) {}

    Receipts(Facilities facilities) {
        catalog = facilities.journal().catalog();
        quota = facilities.budget().smallQuota("receipts of bridges");
    }

    boolean contains(Name name, Receipt receipt) {
        Series series = byName.get(name);
        return series != null && series.all.contains(receipt);
    }

    void add(Name name, Receipt receipt, boolean stored) {
        while (!quota.hasRoomFor(RECEIPT_BYTES) && !byName.isEmpty()) {
            forgetOldestPage(Collections.max(byName.values(), Comparator.comparingInt(each -> each.all.size())));
        }
        Series series = byName.computeIfAbsent(name, Series::new);
        Page page = remember(series, receipt);
        if (stored) {
            page.items.add(store(name, List.of(receipt)));
        }
        if (page.receipts.size() == PAGE_SIZE && page.items.size() > 1) {
            page.items.forEach(Catalog.Item::delete);
            page.items = new ArrayList<>(List.of(store(name, page.receipts)));
        }
        if (series.all.size() > MAX_PER_SERIES) {
            forgetOldestPage(series);
        }
    }

    void recover(List<Catalog.Item> items) {
        ItemKind.RECEIPTS.forEach(items, (item, in) -> {
            Series series = byName.computeIfAbsent(new Name(in.getSigned(), in.getText()), Series::new);
            series.pages.add(new Page());
            series.pages.getLast().items.add(item);
            while (in.hasMore()) {
                remember(series, new Receipt(in.getSigned(), (int) in.getSigned()));
            }
        });
    }

    private Page remember(Series series, Receipt receipt) {
        if (series.pages.isEmpty() || series.pages.getLast().receipts.size() == PAGE_SIZE) {
            series.pages.add(new Page());
        }
        series.pages.getLast().receipts.add(receipt);
        series.all.add(receipt);
        quota.take(RECEIPT_BYTES);
        return series.pages.getLast();
    }

    private Catalog.Item store(Name name, List<Receipt> receipts) {
        ByteWriter out = ItemKind.RECEIPTS.begin().putSigned(name.site).putText(name.link);
        receipts.forEach(receipt -> out.putSigned(receipt.number).putSigned(receipt.place));
        return catalog.add(out);
    }

    private void forgetOldestPage(Series series) {
        Page page = series.pages.remove();
        page.receipts.forEach(series.all::remove);
        page.items.forEach(Catalog.Item::delete);
        quota.give((long) RECEIPT_BYTES * page.receipts.size());
        if (series.pages.isEmpty()) {
            byName.remove(series.name);
        }
    }

    private static final class Series {
        final Name name;
        final Set<Receipt> all = new HashSet<>();
        final Deque<Page> pages = new ArrayDeque<>(1);

        Series(Name name) {
            this.name = name;
        }
    }

    private static final class Page {
        final List<Receipt> receipts = new ArrayList<>(1);
        List<Catalog.Item> items = new ArrayList<>(1);
    }
}

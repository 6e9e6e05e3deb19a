package io.dragoman.kernel.backlog;

import static java.util.Objects.requireNonNull;

import io.dragoman.kernel.limit.Budget;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The entries of one backlog that have one {@link Lane}, in the order of their ids. Taken ones keep their place. */
final class Line {
    private static final int MAX_PAGES_AT_ONCE = 64;
    private static final int LONG_PAGES = 64;

    final Backlog backlog;
    final int lane;
    final int rank;

    /** How many lines its backlog had before it. */
    final int number;

    /** Kept by the backlog. */
    long waiting;

    private final Cache cache;
    private final Budget budget;
    private final List<Page> pages = new ArrayList<>(1);
    private long highestId;

    Line(Backlog backlog, int lane, int number, Storage storage) {
        this.backlog = backlog;
        this.lane = lane;
        this.rank = Lane.rank(lane);
        this.number = number;
        this.cache = storage.cache;
        this.budget = storage.budget;
    }

    /** Borrowed until the line next changes. */
    List<Page> pages() {
        return pages;
    }

    /** A snapshot of the entries of the pages that are not packed. */
    List<Entry> openEntries() {
        return pages.stream()
                .filter(page -> !page.isPacked())
                .flatMap(page -> page.entries().stream())
                .toList();
    }

    /** Opens the pages that may hold what is sought and shows their entries, until the visitor returns false. */
    boolean visit(Predicate<Page> mayHold, Predicate<Entry> visitor) {
        for (Page page : pages) {
            if (mayHold.test(page)) {
                open(page).resummarize();
                for (Entry entry : page.entries()) {
                    if (!visitor.test(entry)) {
                        return false;
                    }
                }
            }
        }
        return true;
    }

    /** No entry has a higher id. */
    long highestId() {
        return highestId;
    }

    void add(Entry entry) {
        Page page;
        if (entry.id > highestId || pages.isEmpty()) {
            highestId = Math.max(highestId, entry.id);
            page = pages.isEmpty() ? null : pages.get(pages.size() - 1);
            if (page == null || !page.takesMore()) {
                page = new Page(this, entry.id);
                pages.add(page);
            }
            page.insert(page.size, entry);
        } else {
            // Only a replay adds out of order: survivors that were copied forward come after younger entries.
            int place = pageIndex(entry.id);
            page = open(pages.get(place));
            page.insert(page.indexFrom(entry.id), entry);
            if (page.size > Page.CAPACITY) {
                split(place);
            }
        }
        cache.entryAdded(requireNonNull(entry.page));
    }

    /** Adds a page of entries whose ids are higher than any before. */
    void add(Pack pack) {
        Page page = new Page(this, pack.firstId());
        page.become(pack);
        pages.add(page);
        highestId = pack.lastId();
        budget.charge(page.packedBytes());
    }

    /** Takes out the packed pages, and hands their entries to the listener. */
    void removeAllPacked(Consumer<Pack> listener) {
        pages.stream().filter(Page::isPacked).forEach(page -> letGo(page, listener));
        pages.removeIf(Page::isPacked);
    }

    /** The same for the first page in which something waits, if the line is long. It returns how many entries went. */
    int removeOldestPacked(int unlessFlags, Consumer<Pack> listener) {
        int place = 0;
        while (place < pages.size() && pages.get(place).waiting == 0) {
            place++;
        }
        Pack pack = pages.size() - place > LONG_PAGES ? pages.get(place).packed() : null;
        if (pack == null || !pack.noneHas(unlessFlags)) {
            return 0;
        }
        letGo(pages.remove(place), listener);
        return pack.count();
    }

    void remove(Entry entry) {
        Page page = requireNonNull(entry.page);
        page.remove(entry);
        entry.page = null;
        cache.entryRemoved(page);
        if (page.size == 0) {
            cache.forget(page);
            backlog.unschedule(page);
            pages.remove(pageIndex(page.firstId));
        }
    }

    @Nullable
    Entry find(long id) {
        if (pages.isEmpty() || id > highestId || id < pages.get(0).firstId) {
            return null;
        }
        Page page = open(pages.get(pageIndex(id)));
        int index = page.indexFrom(id);
        return index < page.size && page.get(index).id == id ? page.get(index) : null;
    }

    /** The first waiting entry whose id is not below this one. */
    @Nullable
    Entry waitingFrom(long id) {
        if (id > highestId) {
            return null;
        }
        for (int i = pageIndex(id); i < pages.size(); i++) {
            if (pages.get(i).waiting > 0) {
                Page page = open(pages.get(i));
                for (int index = page.indexFrom(id); index < page.size; index++) {
                    if (page.get(index).isWaiting()) {
                        return page.get(index);
                    }
                }
            }
        }
        return null;
    }

    /**
     * Lets go of the newest pages that are full, once they are worth a write, and as long as the test allows. The first
     * page always stays.
     */
    void spoolNewest(long minBytes, BooleanSupplier goOn) {
        int end = pages.size() - 1;
        int start = end;
        long bytes = 0;
        while (start > 1 && pages.get(start - 1).cached && end - start < MAX_PAGES_AT_ONCE) {
            bytes += pages.get(--start).addedBytes;
        }
        if (bytes < minBytes && end - start < MAX_PAGES_AT_ONCE) {
            return;
        }
        // Packing may merge a page into the one before, so the list changes.
        for (Page page : List.copyOf(pages.subList(start, end))) {
            if (goOn.getAsBoolean()) {
                cache.evict(page);
            }
        }
    }

    Page open(Page page) {
        if (page.isPacked()) {
            budget.charge(-page.packedBytes());
            page.unpack();
            cache.admit(page);
        }
        return page;
    }

    /** Packs a page, into the one before if that has room, so that a slow trickle leaves no trail of tiny pages. */
    void pack(Page page) {
        int place = pageIndex(page.firstId);
        Page before = place == 0 ? null : pages.get(place - 1);
        Pack earlier = before == null ? null : before.packed();
        if (before != null && earlier != null && !earlier.recovered() && before.size + page.size <= Page.CAPACITY) {
            int bytesBefore = before.packedBytes();
            before.absorb(page.entries());
            budget.charge(before.packedBytes() - bytesBefore);
            backlog.unschedule(page);
            pages.remove(place);
        } else {
            page.pack();
            budget.charge(page.packedBytes());
        }
    }

    private void letGo(Page page, Consumer<Pack> listener) {
        budget.charge(-page.packedBytes());
        backlog.unschedule(page);
        listener.accept(requireNonNull(page.packed()));
    }

    private void split(int index) {
        Page full = pages.get(index);
        List<Entry> upperHalf = full.entries().subList(full.size / 2, full.size);
        Page upper = new Page(this, upperHalf.get(0).id);
        for (Entry entry : upperHalf) {
            full.remove(entry);
            cache.entryRemoved(full);
            upper.insert(upper.size, entry);
        }
        pages.add(index + 1, upper);
        cache.admit(upper);
    }

    /** The last page that starts at or below the id, or else the first. */
    private int pageIndex(long id) {
        int low = 0;
        int high = pages.size() > 1 && pages.get(1).firstId > id ? 0 : pages.size() - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (pages.get(middle).firstId <= id) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }
}

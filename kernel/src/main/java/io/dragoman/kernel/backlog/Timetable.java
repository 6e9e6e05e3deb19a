package io.dragoman.kernel.backlog;

import static java.util.Objects.requireNonNull;

import io.dragoman.kernel.time.Timers;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** One backlog's pages in the order of the earliest time at which one of their entries is due for something. */
final class Timetable {
    private final ToLongFunction<Entry> dueAt;
    private @Nullable Map<Page, Slot> byPage;
    private @Nullable TreeSet<Slot> byTime;
    private long lastSequence;

    /** The function gives 0 for an entry that is never due. */
    Timetable(ToLongFunction<Entry> dueAt) {
        this.dueAt = dueAt;
    }

    /** No entry is due before this. */
    long earliest() {
        return byTime == null || byTime.isEmpty() ? Timers.NEVER : byTime.first().time;
    }

    /** Makes sure that the page comes up no later than this. */
    void note(Page page, long time) {
        if (time == 0 || time == Timers.NEVER) {
            return;
        }
        if (byPage == null || byTime == null) {
            byPage = new HashMap<>();
            byTime = new TreeSet<>(Comparator.comparingLong(Slot::time).thenComparingLong(Slot::sequence));
        }
        Slot known = byPage.get(page);
        if (known == null || time < known.time) {
            forget(page);
            Slot slot = new Slot(page, time, ++lastSequence);
            byPage.put(page, slot);
            byTime.add(slot);
        }
    }

    void forget(Page page) {
        Slot known = byPage == null ? null : byPage.remove(page);
        if (known != null) {
            requireNonNull(byTime).remove(known);
        }
    }

    /** Fills the selection with entries that are due. They will not come up again, so the caller must deal with them. */
    void select(long now, Selection selection) {
        while (!selection.isFull() && earliest() <= now) {
            Page page = requireNonNull(byTime).first().page;
            page.line.open(page);
            forget(page);
            long next = Timers.NEVER;
            for (int i = 0; i < page.size; i++) {
                long time = dueAt.applyAsLong(page.get(i));
                if (time != 0 && time <= now && !selection.isFull()) {
                    selection.add(page.get(i));
                } else if (time != 0) {
                    next = Math.min(next, time);
                }
            }
            note(page, next);
        }
    }

    private record Slot(Page page, long time, long sequence) {}
}

package io.dragoman.kernel.backlog;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Message;
import io.dragoman.kernel.journal.BodyRecord;
import io.dragoman.kernel.journal.Position;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The messages of one queue or subscription, highest priority first and then oldest first.
 *
 * <p>An entry is waiting, then taken, and then either put back in its old place or removed. Whatever has a position
 * holds it in the journal's ledger.
 */
public final class Backlog {
    /** Highest priority first. A line stays once made. */
    final List<Line> lines = new ArrayList<>(1);

    /** Owned by the storage. */
    boolean listedOnDisk;

    private final Storage storage;
    private long number;
    private long size;
    private long waiting;
    private long bytesOnDisk;

    Backlog(Storage storage, long number) {
        this.storage = storage;
        this.number = number;
    }

    /** Whether it can hold durable entries. */
    public boolean isDurable() {
        return number != 0;
    }

    /** From now on it can hold durable entries, which belong to the catalog item with this number. */
    public void makeDurable(long catalogNumber) {
        number = catalogNumber;
    }

    public long size() {
        return size;
    }

    public long waiting() {
        return waiting;
    }

    public long bytesOnDisk() {
        return bytesOnDisk;
    }

    /** Adds a message whose id is higher than any before. */
    public Entry add(long id, Parcel parcel, int priority, int flags) {
        Entry entry = new Entry(id, priority, flags);
        entry.expiresAt = parcel.message.expiresAt();
        entry.notBefore = parcel.message.notBefore();
        insert(entry);
        requireNonNull(entry.page).addedBytes += parcel.message.footprint();
        storage.cache.attach(entry, parcel);
        if (entry.has(Entry.DURABLE)) {
            ensureOnDisk(entry);
            save(entry);
        }
        return entry;
    }

    /** Adds another backlog's entry under a new id, without reading or writing its message. */
    public Entry addCopy(long id, Entry source, int flags) {
        Entry entry = new Entry(id, Message.DEFAULT_PRIORITY, flags | Entry.SHARED_BODY);
        entry.position = source.position;
        entry.size = source.size;
        entry.variant = source.variant;
        entry.expiresAt = source.expiresAt;
        entry.notBefore = source.notBefore;
        insert(entry);
        if (entry.position != Position.NONE) {
            hold(entry);
        }
        if (source.parcel != null) {
            storage.cache.attach(entry, source.parcel);
        }
        save(entry);
        return entry;
    }

    public @Nullable Entry find(int priority, long id) {
        return line(priority).find(id);
    }

    public void take(Entry entry) {
        entry.state = Entry.State.TAKEN;
        requireNonNull(entry.page).waiting--;
        waiting--;
    }

    public void putBack(Entry entry) {
        Page page = requireNonNull(entry.page);
        entry.state = Entry.State.WAITING;
        page.waiting++;
        page.summarize(entry);
        storage.cache.admit(page);
        waiting++;
    }

    /** Stores the entry's flags, failures and holder as they are now. */
    public void save(Entry entry) {
        if (entry.has(Entry.DURABLE)) {
            storage.log.put(number, entry);
        }
    }

    public void remove(Entry entry) {
        if (entry.has(Entry.DURABLE)) {
            storage.log.remove(number, entry);
        }
        unlink(entry);
    }

    /** Drops everything. Nothing is written: deleting the catalog item is what keeps it from coming back. */
    public void delete() {
        for (Line line : lines) {
            for (Page page : line.pages()) {
                storage.cache.forget(page);
                page.entries().forEach(this::letGo);
            }
        }
        lines.clear();
        size = 0;
        waiting = 0;
        storage.unlist(this);
    }

    /** No waiting entry expires before this. */
    public long earliestExpiry() {
        return lowest(page -> page.earliestExpiry);
    }

    /** No entry's delay ends before this. */
    public long earliestEndOfDelay() {
        return lowest(page -> page.earliestEndOfDelay);
    }

    /** One step's worth of the entries that are marked as delayed though their time has come. */
    public List<Entry> someDelayedUntil(long now) {
        Selection due = new Selection(Page.CAPACITY, Long.MAX_VALUE);
        select(
                page -> page.earliestEndOfDelay <= now,
                entry -> entry.notBefore != 0 && entry.notBefore <= now,
                due::add);
        return due.entries();
    }

    /** Adds waiting entries that have expired to the selection, until it is full. */
    public void selectExpired(long now, Selection selection) {
        select(page -> page.earliestExpiry <= now, entry -> entry.isWaiting() && entry.isExpired(now), selection::add);
    }

    /** Takes the entries that some session held when the broker stopped. */
    public List<Entry> takeHeld() {
        Selection held = new Selection(Integer.MAX_VALUE, Long.MAX_VALUE);
        select(page -> !page.isPacked(), entry -> entry.holder != 0, held::add);
        held.entries().forEach(this::take);
        return held.entries();
    }

    /** Visits the entries whose messages are in this segment or an older one, until the visitor returns false. */
    void visitStoredIn(int segment, Predicate<Entry> visitor) {
        select(
                page -> page.oldestSegment <= segment,
                entry -> entry.position != Position.NONE && Position.segment(entry.position) <= segment,
                visitor);
    }

    void ensureOnDisk(Entry entry) {
        if (entry.position == Position.NONE) {
            Parcel parcel = requireNonNull(entry.parcel);
            requireNonNull(parcel.shipment).place(entry, parcel.variant, storage.journal);
            requireNonNull(entry.page).summarize(entry);
            hold(entry);
        }
    }

    /** Points the entry at a new copy of its message, which has no other variants. */
    void relocate(Entry entry, BodyRecord copy, boolean ownsBody) {
        drop(entry);
        entry.position = copy.position();
        entry.size = copy.size();
        entry.variant = 0;
        entry.set(Entry.OWNS_BODY, ownsBody);
        requireNonNull(entry.page).summarize(entry);
        hold(entry);
        save(entry);
    }

    void replayPut(Entry entry) {
        replayRemove(entry.priority, entry.id);
        // Handing out is not stored, so any entry may have been.
        entry.set(Entry.HANDED_OUT, true);
        entry.set(Entry.GUARDED, false);
        insert(entry);
        hold(entry);
    }

    void replayRemove(int priority, long id) {
        Entry entry = find(priority, id);
        if (entry != null) {
            unlink(entry);
        }
    }

    private long lowest(ToLongFunction<Page> bound) {
        return lines.stream()
                .flatMap(line -> line.pages().stream())
                .mapToLong(bound)
                .min()
                .orElse(Long.MAX_VALUE);
    }

    private void select(Predicate<Page> mayHold, Predicate<Entry> wanted, Predicate<Entry> visitor) {
        for (Line line : lines) {
            for (Page page : line.pages()) {
                if (mayHold.test(page)) {
                    line.open(page).resummarize();
                    for (Entry entry : page.entries()) {
                        if (wanted.test(entry) && !visitor.test(entry)) {
                            return;
                        }
                    }
                }
            }
        }
    }

    private void insert(Entry entry) {
        line(entry.priority).add(entry);
        size++;
        storage.entries++;
        waiting++;
    }

    private void unlink(Entry entry) {
        requireNonNull(entry.page).line.remove(entry);
        size--;
        waiting -= entry.isWaiting() ? 1 : 0;
        letGo(entry);
    }

    private void letGo(Entry entry) {
        entry.state = Entry.State.GONE;
        storage.entries--;
        storage.cache.detach(entry);
        if (entry.position != Position.NONE) {
            drop(entry);
        }
    }

    private void hold(Entry entry) {
        storage.journal.ledger().hold(entry.position, entry.weight());
        bytesOnDisk += entry.size;
        if (!listedOnDisk) {
            storage.list(this);
        }
    }

    private void drop(Entry entry) {
        storage.journal.ledger().drop(entry.position, entry.weight());
        bytesOnDisk -= entry.size;
    }

    private Line line(int priority) {
        for (int i = 0; i < lines.size(); i++) {
            if (lines.get(i).priority == priority) {
                return lines.get(i);
            }
        }
        Line line = new Line(this, priority, storage.cache);
        lines.add(line);
        lines.sort(Comparator.comparingInt(each -> -each.priority));
        return line;
    }
}

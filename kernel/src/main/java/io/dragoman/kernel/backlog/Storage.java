package io.dragoman.kernel.backlog;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Message;
import io.dragoman.kernel.codec.ByteReader;
import io.dragoman.kernel.journal.Catalog;
import io.dragoman.kernel.journal.Damage;
import io.dragoman.kernel.journal.Journal;
import io.dragoman.kernel.journal.Placement;
import io.dragoman.kernel.journal.Progress;
import io.dragoman.kernel.journal.Replica;
import io.dragoman.kernel.limit.Budget;
import io.dragoman.kernel.time.Timers;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongFunction;

/** What all backlogs share: the journal, the memory budget and the numbering of messages. */
public final class Storage {
    // Ids start from the clock, so that those of messages which were never stored are not used again after a restart.
    private static final int ID_BITS_PER_MILLISECOND = 20;

    // Bounds what is held in memory for one write.
    private static final int FULL_BATCH_BYTES = 1 << 20;

    final Journal journal;
    final Cache cache;
    final EntryLog log;

    final Budget budget;

    /** The number under which {@link Entry#BEQUEATHED} entries are stored. */
    long orphanBacklog;

    private final Function<Address, Placement> placements;
    private final Loader loader;
    private final Compactor compactor;
    private final Set<Backlog> onDisk = new LinkedHashSet<>();
    private final Map<Long, Backlog> unclaimed = new HashMap<>();
    private long lastId;

    public Storage(Journal journal, Timers timers, Budget budget, Function<Address, Placement> placements) {
        this.placements = placements;
        this.journal = journal;
        this.budget = budget;
        cache = new Cache(budget);
        log = new EntryLog(journal);
        loader = new Loader(journal, cache);
        compactor = new Compactor(this, timers);
        lastId = timers.now() << ID_BITS_PER_MILLISECOND;
    }

    /**
     * Rebuilds the backlogs. Their owners then claim them with {@link #durableBacklog}.
     *
     * @param onDamage as for {@link Journal#replay}
     */
    public void replay(Consumer<Damage> onDamage, Progress progress) {
        LongFunction<Backlog> backlogs =
                number -> unclaimed.computeIfAbsent(number, unused -> new Backlog(this, number));
        Replica replica = new Replica() {
            @Override
            public void restore(ByteReader chunk) {
                lastId = Math.max(lastId, BacklogsSnapshot.restore(chunk, backlogs));
                trimMemory();
            }

            @Override
            public void replay(ByteReader changes) {
                lastId = Math.max(lastId, EntryLog.replay(changes, backlogs));
                trimMemory();
            }
        };
        journal.replay(replica, onDamage, progress);
    }

    /** Drops the recovered backlogs that nobody claimed: their catalog items were deleted. */
    public void dropUnclaimed() {
        unclaimed.values().forEach(Backlog::delete);
        unclaimed.clear();
    }

    /** The backlog of a catalog item, with whatever was recovered for it. Ask once. */
    public Backlog durableBacklog(Catalog.Item item) {
        Backlog recovered = unclaimed.remove(item.number());
        return recovered == null ? new Backlog(this, item.number()) : recovered;
    }

    /** Like {@link #durableBacklog}, for the one that inherits {@link Entry#BEQUEATHED} entries at a restart. */
    public Backlog orphanBacklog(Catalog.Item item) {
        orphanBacklog = item.number();
        return durableBacklog(item);
    }

    /** A backlog that a restart loses. */
    public Backlog transientBacklog() {
        return new Backlog(this, 0);
    }

    public long nextId() {
        return ++lastId;
    }

    /** Keeps later ids above this one, whatever the clock says. */
    public void skipPast(long id) {
        lastId = Math.max(lastId, id);
    }

    public Loader loader() {
        return loader;
    }

    /** Whether the turn should pause to dispatch and {@link #flush}. */
    public boolean isStrained() {
        return cache.isOverBudget() || journal.openBytes() >= FULL_BATCH_BYTES;
    }

    /** Whether what could be discarded instead of going to the disk should be. */
    public boolean isShortOfDisk() {
        return journal.space().isTight();
    }

    /** Gets back within the memory budget. No waiting entry may be kept across this. */
    public void trimMemory() {
        while (cache.isOverBudget()) {
            cache.evictOldest();
        }
    }

    /** Leaves a backlog's newest messages to the disk at once. No waiting entry may be kept across this. */
    public void spoolNewest(Backlog backlog) {
        for (Line line : backlog.lines) {
            line.spoolNewest(FULL_BATCH_BYTES, () -> journal.openBytes() < 4 * FULL_BATCH_BYTES);
        }
    }

    /** Ends the atomic write, and does the housekeeping that is due. No waiting entry may be kept across this. */
    public void flush() {
        trimMemory();
        journal.commit();
        // It must see which segments that commit freed, and what it writes must not wait for another turn.
        compactor.step();
        journal.commit();
        if (journal.wantsCheckpoint()) {
            journal.checkpoint(new BacklogsSnapshot(onDisk, lastId, orphanBacklog));
        }
    }

    /** Those that keep the most on disk, largest first. */
    public List<Holding> largestHoldings(int limit) {
        Queue<Holding> smallestFirst = new PriorityQueue<>(Comparator.comparingLong(Holding::bytes));
        for (Backlog backlog : onDisk) {
            Holding holding = backlog.holding();
            if (holding.bytes() > 0 && smallestFirst.add(holding) && smallestFirst.size() > limit) {
                smallestFirst.remove();
            }
        }
        return smallestFirst.stream()
                .sorted(Comparator.comparingLong(Holding::bytes).reversed())
                .toList();
    }

    Placement placementOf(Message message) {
        return placements.apply(message.address());
    }

    /** The replayed backlogs that nobody has claimed yet, by number. */
    Map<Long, Backlog> unclaimed() {
        return unclaimed;
    }

    void list(Backlog backlog) {
        backlog.listedOnDisk = true;
        onDisk.add(backlog);
    }

    void unlist(Backlog backlog) {
        backlog.listedOnDisk = false;
        onDisk.remove(backlog);
    }

    /** The backlogs that have, or once had, something in the journal. */
    Set<Backlog> backlogsOnDisk() {
        return onDisk;
    }
}

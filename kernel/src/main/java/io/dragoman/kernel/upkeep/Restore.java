package io.dragoman.kernel.upkeep;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.kernel.backlog.StoredEntry;
import io.dragoman.kernel.journal.Catalog;
import io.dragoman.kernel.journal.Damage;
import io.dragoman.kernel.journal.ItemKind;
import io.dragoman.kernel.journal.Journal;
import io.dragoman.kernel.journal.JournalSettings;
import io.dragoman.kernel.journal.Placement;
import io.dragoman.kernel.journal.Progress;
import io.dragoman.kernel.journal.StoreException;
import io.dragoman.kernel.journal.Volumes;
import io.dragoman.kernel.policy.Placements;
import io.dragoman.kernel.policy.Policies;
import io.dragoman.kernel.policy.Policy;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Fills an empty store with another's {@link Contents}. Until {@link #finish} the store is marked, so that no broker
 * starts on half of them; it then counts as empty for another attempt.
 */
public final class Restore implements Contents, AutoCloseable {
    // No other item has this number.
    private static final long MARK_NUMBER = 0;
    private static final int BATCH_BYTES = 1 << 20;

    private final Workbench bench;
    private final Catalog.Item mark;
    private final Set<Long> numbers = new HashSet<>();

    private Restore(Workbench bench) {
        this.bench = bench;
        mark = bench.journal
                .catalog()
                .put(MARK_NUMBER, ItemKind.UNFINISHED_IMPORT.begin().toArray());
        commit();
    }

    /** Borrows the volumes, or throws {@link StoreException} if they hold anything. The policies place the messages. */
    public static Restore into(Volumes volumes, JournalSettings settings, List<Policy> policies) throws IOException {
        try (Workbench before = new Workbench(volumes, settings, address -> Placement.PLAIN)) {
            before.storage.replay(Damage.REFUSE, Progress.IGNORED);
            if (!before.journal.catalog().items().isEmpty() && !isUnfinished(before.journal)) {
                throw new StoreException(before.journal.place() + " is not empty. Nothing was changed");
            }
        }
        volumes.erase();
        Workbench bench = new Workbench(volumes, settings, new Placements(new Policies(policies)));
        try {
            bench.storage.replay(Damage.REFUSE, Progress.IGNORED);
            bench.journal.start(settings.salts());
            return new Restore(bench);
        } catch (RuntimeException problem) {
            bench.close();
            throw problem;
        }
    }

    /** Throws {@link StoreException} if a replayed journal is one whose filling was cut short. */
    public static void requireFinished(Journal journal) {
        if (isUnfinished(journal)) {
            throw new StoreException(
                    journal.place() + " holds only part of an import or salvage that did not finish. Run that again");
        }
    }

    /** Throws {@link IllegalArgumentException} for a number that is not positive or not new. */
    @Override
    public void item(long number, ItemKind kind, Bytes fields) {
        if (number <= MARK_NUMBER || kind == ItemKind.UNFINISHED_IMPORT || !numbers.add(number)) {
            throw new IllegalArgumentException("the item " + number + " cannot be, or comes twice");
        }
        bench.journal
                .catalog()
                .put(
                        number,
                        kind.begin()
                                .putRaw(fields.array(), fields.offset(), fields.length())
                                .toArray());
        commitIfFull();
    }

    /** Throws {@link IllegalArgumentException} if it refers to an item that has not come. */
    @Override
    public void entry(StoredEntry entry, Message message) {
        if (!numbers.contains(entry.backlog()) || (entry.holder() != 0 && !numbers.contains(entry.holder()))) {
            throw new IllegalArgumentException("the entry " + entry.id() + " refers to an item that has not come");
        }
        bench.transfer.write(entry, message);
        commitIfFull();
    }

    /** Makes it all durable, and the store fit for a broker. */
    public void finish() {
        mark.delete();
        bench.journal.finish(() -> {});
        bench.catchUp();
    }

    @Override
    public void close() {
        bench.close();
    }

    private static boolean isUnfinished(Journal journal) {
        return journal.catalog().contains(MARK_NUMBER);
    }

    private void commitIfFull() {
        if (bench.journal.openBytes() >= BATCH_BYTES) {
            commit();
        }
    }

    private void commit() {
        bench.journal.commit();
        bench.catchUp();
        if (bench.journal.space().isFull()) {
            throw new StoreException(bench.journal.place() + " has no room for it all, on its disk or under max_size");
        }
    }
}

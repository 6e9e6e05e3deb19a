package io.dragoman.kernel.upkeep;

import io.dragoman.kernel.backlog.Transfer;
import io.dragoman.kernel.journal.Catalog;
import io.dragoman.kernel.journal.Damage;
import io.dragoman.kernel.journal.ItemKind;
import io.dragoman.kernel.journal.JournalSettings;
import io.dragoman.kernel.journal.Placement;
import io.dragoman.kernel.journal.Progress;
import io.dragoman.kernel.journal.StoreException;
import io.dragoman.kernel.journal.Volumes;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Consumer;

/**
 * Reads out what is intact of a damaged store, which it does not change. A damaged message is lost. A damaged record of
 * changes loses the messages that it added and brings back those that it removed.
 *
 * <p>It may also lose the item of a queue or session. What that held goes to a queue named {@code salvaged.NUMBER}.
 */
public final class Salvage {
    /**
     * What came out.
     *
     * @param lostEntries those that are known to have waited, and whose messages are damaged
     * @param newQueues the names of the queues for entries whose owners were lost
     */
    public record Outcome(long items, long entries, long lostEntries, List<String> newQueues) {}

    private static final String QUEUE_PREFIX = "salvaged.";

    private final Workbench bench;
    private final Contents contents;
    private long entries;

    private Salvage(Workbench bench, Contents contents) {
        this.bench = bench;
        this.contents = contents;
    }

    /** Borrows the volumes, which no broker may be using. Progress counts segments, and then entries. */
    public static Outcome read(
            Volumes volumes, JournalSettings settings, Contents contents, Consumer<Damage> onDamage, Progress progress)
            throws IOException {
        try (Workbench bench = new Workbench(volumes, settings, address -> Placement.PLAIN)) {
            // A missing file would be named for each of its messages.
            Set<Damage> missing = new HashSet<>();
            return new Salvage(bench, contents)
                    .run(
                            damage -> {
                                if (damage.offset() != Damage.WHOLE_FILE || missing.add(damage)) {
                                    onDamage.accept(damage);
                                }
                            },
                            progress);
        } catch (RuntimeException problem) {
            throw StoreException.senseless(volumes, problem);
        }
    }

    private Outcome run(Consumer<Damage> onDamage, Progress progress) throws IOException {
        Catalog catalog = bench.journal.catalog();
        Set<Long> deleted = new HashSet<>();
        catalog.watchDeletions(deleted::add);
        bench.storage.replay(onDamage, progress);
        Restore.requireFinished(bench.journal);
        SortedMap<Long, Long> backlogs = bench.transfer.sizes();
        long lastNumber = Math.max(catalog.lastNumber(), backlogs.isEmpty() ? 0 : backlogs.lastKey());
        backlogs.keySet().removeIf(number -> number == 0 || (deleted.contains(number) && !catalog.contains(number)));

        SalvagedItems items = new SalvagedItems(catalog.items(), lastNumber);
        List<Long> ownerless = backlogs.keySet().stream()
                .filter(number -> items.kindOf(number) == null)
                .toList();
        ownerless.forEach(number -> items.addQueue(number, QUEUE_PREFIX + number));
        Set<Long> retained = items.matchRetainedValues(intactIds(ItemKind.RETAINED_BACKLOG, items, backlogs));
        items.matchDeadLetters(intactIds(ItemKind.DEAD_LETTER_BACKLOG, items, backlogs));
        items.writeTo(contents);

        Set<Long> adopted = Set.copyOf(ownerless);
        Transfer.Visitor keep = (entry, message) -> {
            if (items.kindOf(entry.backlog()) != ItemKind.RETAINED_BACKLOG || retained.contains(entry.id())) {
                boolean lostTies = adopted.contains(entry.backlog())
                        || adopted.contains(entry.holder())
                        || (entry.holder() != 0 && items.kindOf(entry.holder()) == null);
                contents.entry(lostTies ? entry.released() : entry, message);
                entries++;
            }
        };
        Dump.readEntries(bench, backlogs, keep, onDamage, progress);
        long known = backlogs.values().stream().mapToLong(Long::longValue).sum();
        return new Outcome(
                items.size(),
                entries,
                known - entries,
                ownerless.stream().map(number -> QUEUE_PREFIX + number).toList());
    }

    /** Reads a backlog whose entries are each described by an item. Its damage is reported when it is read again. */
    private Set<Long> intactIds(ItemKind kind, SalvagedItems items, SortedMap<Long, Long> backlogs) throws IOException {
        Set<Long> ids = new HashSet<>();
        for (long number : backlogs.keySet()) {
            if (items.kindOf(number) == kind) {
                bench.transfer.read(number, (entry, message) -> ids.add(entry.id()), damage -> {});
            }
        }
        return ids;
    }
}

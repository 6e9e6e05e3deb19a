package io.dragoman.kernel.upkeep;

import io.dragoman.kernel.backlog.Transfer;
import io.dragoman.kernel.codec.ByteReader;
import io.dragoman.kernel.journal.Catalog;
import io.dragoman.kernel.journal.Damage;
import io.dragoman.kernel.journal.ItemKind;
import io.dragoman.kernel.journal.JournalSettings;
import io.dragoman.kernel.journal.Placement;
import io.dragoman.kernel.journal.Progress;
import io.dragoman.kernel.journal.StoreException;
import io.dragoman.kernel.journal.Volumes;
import java.io.IOException;
import java.util.List;
import java.util.SortedMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Reads out all that a store holds. No broker may be using it, and it is not changed. */
public final class Dump {
    private Dump() {}

    /** Borrows the volumes. Damage throws {@link StoreException}. Progress counts segments, and then entries. */
    public static void read(Volumes volumes, JournalSettings settings, Contents contents, Progress progress)
            throws IOException {
        try (Workbench bench = new Workbench(volumes, settings, address -> Placement.PLAIN)) {
            bench.storage.replay(Damage.REFUSE, progress);
            Restore.requireFinished(bench.journal);
            List<Catalog.Item> items = bench.journal.catalog().items();
            for (Catalog.Item item : items) {
                ByteReader in = item.read();
                contents.item(item.number(), ItemKind.read(in), in.getRest());
            }
            // The others were deleted with their items.
            SortedMap<Long, Long> backlogs = bench.transfer.sizes();
            backlogs.keySet().retainAll(items.stream().map(Catalog.Item::number).collect(Collectors.toSet()));
            readEntries(bench, backlogs, contents::entry, Damage.REFUSE, progress);
        } catch (RuntimeException problem) {
            throw StoreException.senseless(volumes, problem);
        }
    }

    static void readEntries(
            Workbench bench,
            SortedMap<Long, Long> backlogs,
            Transfer.Visitor visitor,
            Consumer<Damage> onDamage,
            Progress progress)
            throws IOException {
        long total = backlogs.values().stream().mapToLong(Long::longValue).sum();
        AtomicLong done = new AtomicLong();
        for (long number : backlogs.keySet()) {
            bench.transfer.read(
                    number,
                    (entry, message) -> {
                        visitor.visit(entry, message);
                        progress.reached(done.incrementAndGet(), total);
                    },
                    onDamage);
        }
    }
}

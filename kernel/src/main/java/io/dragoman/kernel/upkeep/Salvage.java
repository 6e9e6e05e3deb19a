package io.dragoman.kernel.upkeep;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.kernel.backlog.StoredEntry;
import io.dragoman.kernel.codec.ByteReader;
import io.dragoman.kernel.codec.ByteWriter;
import io.dragoman.kernel.journal.Catalog;
import io.dragoman.kernel.journal.Damage;
import io.dragoman.kernel.journal.ItemKind;
import io.dragoman.kernel.journal.JournalSettings;
import io.dragoman.kernel.journal.Placement;
import io.dragoman.kernel.journal.Progress;
import io.dragoman.kernel.journal.Volumes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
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

    private final Workbench bench;
    private final Contents contents;
    private final Set<Long> deleted = new HashSet<>();
    private final Map<Long, ItemKind> kept = new HashMap<>();
    private final Set<Identity> identities = new HashSet<>();
    private final List<String> newQueues = new ArrayList<>();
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
        }
    }

    private Outcome run(Consumer<Damage> onDamage, Progress progress) throws IOException {
        bench.journal.catalog().watchDeletions(deleted::add);
        bench.storage.replay(onDamage, progress);
        Restore.requireFinished(bench.journal);
        keepItems();
        SortedMap<Long, Long> backlogs = bench.transfer.sizes();
        backlogs.keySet().removeIf(number -> number == 0 || (deleted.contains(number) && !kept.containsKey(number)));
        for (long number : backlogs.keySet()) {
            if (!kept.containsKey(number)) {
                String name = "salvaged." + number;
                newQueues.add(name);
                contents.item(
                        number,
                        ItemKind.QUEUE,
                        Bytes.wrap(new ByteWriter().putText(name).toArray()));
            }
        }
        Dump.readEntries(bench, backlogs, this::keep, onDamage, progress);
        long known = backlogs.values().stream().mapToLong(Long::longValue).sum();
        return new Outcome((long) kept.size() + newQueues.size(), entries, known - entries, newQueues);
    }

    private void keepItems() throws IOException {
        List<Catalog.Item> items = bench.journal.catalog().items();
        // If a deletion was lost, the same thing may be there twice, and the newer one counts.
        for (int i = items.size() - 1; i >= 0; i--) {
            ByteReader in = items.get(i).read();
            ItemKind kind = ItemKind.read(in);
            if (identities.add(
                    new Identity(kind, identify(kind, in, items.get(i).number())))) {
                kept.put(items.get(i).number(), kind);
            }
        }
        for (Catalog.Item item : items) {
            ByteReader in = item.read();
            ItemKind kind = ItemKind.read(in);
            Bytes fields = in.getRest();
            if (belongsToLostSession(item)) {
                kept.remove(item.number());
            } else if (kept.containsKey(item.number())) {
                contents.item(item.number(), kind, fields);
            }
        }
    }

    private static Object identify(ItemKind kind, ByteReader fields, long number) {
        return switch (kind) {
            case QUEUE, TOPIC, UNCLAIMED_BACKLOG, RETAINED_VALUE -> fields.getText();
            case PREPARED_BRANCH, COMMITTED_BRANCH -> fields.getBytes();
            case GROUP, SESSION_KEY -> fields.getRest();
            default -> number;
        };
    }

    private boolean belongsToLostSession(Catalog.Item item) {
        ByteReader in = item.read();
        ItemKind kind = ItemKind.read(in);
        return (kind == ItemKind.SESSION_SUBSCRIPTION || kind == ItemKind.SESSION_KEY)
                && !kept.containsKey(in.getNumber());
    }

    private void keep(StoredEntry entry, Message message) throws IOException {
        boolean whole = kept.containsKey(entry.backlog()) && (entry.holder() == 0 || kept.containsKey(entry.holder()));
        contents.entry(whole ? entry : entry.released(), message);
        entries++;
    }

    private record Identity(ItemKind kind, Object key) {}
}

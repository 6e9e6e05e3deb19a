package io.dragoman.kernel.backlog;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Message;
import io.dragoman.kernel.journal.BodyRecord;
import io.dragoman.kernel.journal.Damage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Moves entries out of a journal and into another, with no broker running on either. Confined to one thread. */
public final class Transfer {
    /** Hears one entry. */
    public interface Visitor {
        void visit(StoredEntry entry, Message message) throws IOException;
    }

    private static final int READ_BYTES = 1 << 20;
    // Past this many, a shared message may be stored more than once.
    private static final int MAX_REMEMBERED_BODIES = 200_000;

    private final Storage storage;
    private final Map<Long, BodyRecord> sharedBodies = new HashMap<>();

    public Transfer(Storage storage) {
        this.storage = storage;
    }

    /** The numbers of the replayed backlogs that hold anything, with how many entries each has. */
    public SortedMap<Long, Long> sizes() {
        SortedMap<Long, Long> sizes = new TreeMap<>();
        storage.unclaimed().forEach((number, backlog) -> sizes.put(number, backlog.size()));
        sizes.values().removeIf(size -> size == 0);
        return sizes;
    }

    /**
     * Shows the entries of a replayed backlog, each lane's in order.
     *
     * @param onDamage if it returns, that message is left out
     */
    public void read(long number, Visitor visitor, Consumer<Damage> onDamage) throws IOException {
        List<Entry> some = new ArrayList<>();
        long bytes = 0;
        for (Line line : requireNonNull(storage.unclaimed().get(number)).lines) {
            for (Page page : line.pages()) {
                for (Entry entry : page.entries()) {
                    some.add(entry);
                    bytes += entry.size;
                    if (bytes >= READ_BYTES) {
                        read(number, some, visitor, onDamage);
                        some.clear();
                        bytes = 0;
                    }
                }
            }
        }
        read(number, some, visitor, onDamage);
    }

    /** Adds an entry to the open batch. It stays out of memory, and its segment is kept for good. */
    public void write(StoredEntry stored, Message message) {
        Entry entry = stored.toEntry();
        BodyRecord body = sharedBodies.get(stored.sharedBody());
        if (body == null) {
            body = storage.journal.append(List.of(message), storage.placementOf(message));
            entry.set(Entry.OWNS_BODY, true);
            if (stored.sharedBody() != 0 && sharedBodies.size() < MAX_REMEMBERED_BODIES) {
                sharedBodies.put(stored.sharedBody(), body);
            }
        }
        entry.pointAt(body, 0);
        storage.journal.ledger().hold(entry.position, entry.weight());
        storage.log.put(stored.backlog(), entry);
    }

    private void read(long number, List<Entry> entries, Visitor visitor, Consumer<Damage> onDamage) throws IOException {
        List<List<Message>> bodies =
                storage.journal.readNow(entries.stream().map(Entry::body).toList(), onDamage);
        for (int i = 0; i < entries.size(); i++) {
            if (!bodies.get(i).isEmpty()) {
                visitor.visit(
                        StoredEntry.of(number, entries.get(i)), bodies.get(i).get(entries.get(i).variant));
            }
        }
    }
}

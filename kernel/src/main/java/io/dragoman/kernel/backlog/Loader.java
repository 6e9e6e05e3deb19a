package io.dragoman.kernel.backlog;

import static java.util.Objects.requireNonNull;

import io.dragoman.kernel.journal.Journal;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;

/**
 * Brings messages back from the disk, a few requests at a time. A request picks its entries only when its turn comes,
 * so ten thousand that wait hold no memory.
 */
public final class Loader {
    private static final int MAX_READS = 2;
    private static final int MAX_ENTRIES = 2048;
    private static final int MAX_BYTES = 1 << 20;

    private final Journal journal;
    private final Cache cache;
    private final Queue<Request> requests = new ArrayDeque<>();
    private int reads;
    private boolean starting;

    Loader(Journal journal, Cache cache) {
        this.journal = journal;
        this.cache = cache;
    }

    /**
     * Loads some entries, which may happen before this returns.
     *
     * @param whenLoaded gets the chosen entries that still exist, each with its message
     */
    public void load(int maxBytes, Consumer<Selection> choose, Consumer<List<Entry>> whenLoaded) {
        requests.add(new Request(Math.min(maxBytes, MAX_BYTES), choose, whenLoaded));
        startRequests();
    }

    private void startRequests() {
        if (starting) {
            return;
        }
        starting = true;
        while (reads < MAX_READS && !requests.isEmpty()) {
            start(requests.remove());
        }
        starting = false;
    }

    private void start(Request request) {
        Selection selection = new Selection(MAX_ENTRIES, request.maxBytes);
        request.choose.accept(selection);
        List<Entry> chosen = existing(selection.entries());
        List<Entry> missing =
                chosen.stream().filter(entry -> entry.parcel == null).toList();
        if (missing.isEmpty()) {
            request.whenLoaded.accept(chosen);
            return;
        }
        chosen.forEach(entry -> entry.pins++);
        // An entry may be relocated before the read is back.
        int[] variants = missing.stream().mapToInt(entry -> entry.variant).toArray();
        reads++;
        journal.read(missing.stream().map(Entry::body).toList(), bodies -> {
            reads--;
            chosen.forEach(this::unpin);
            for (int i = 0; i < variants.length; i++) {
                Entry entry = missing.get(i);
                if (!entry.isGone() && entry.parcel == null) {
                    cache.attach(entry, new Parcel(bodies.get(i).get(variants[i]), null, 0));
                }
            }
            request.whenLoaded.accept(existing(chosen));
            startRequests();
        });
    }

    private void unpin(Entry entry) {
        entry.pins--;
        if (!entry.isGone()) {
            cache.admit(requireNonNull(entry.page));
        }
    }

    private static List<Entry> existing(List<Entry> entries) {
        return entries.stream().filter(entry -> !entry.isGone()).toList();
    }

    private record Request(int maxBytes, Consumer<Selection> choose, Consumer<List<Entry>> whenLoaded) {}
}

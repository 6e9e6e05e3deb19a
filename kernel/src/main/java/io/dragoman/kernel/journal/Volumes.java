package io.dragoman.kernel.journal;

import io.dragoman.api.store.Store;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The stores that one journal is spread over, by name. Operators know them as journals; they share one order of writes,
 * which is what keeps a write to several of them atomic.
 */
public final class Volumes implements Closeable {
    /** The name of the one that always exists. */
    public static final String MAIN = "";
    /** How many there may be beside it. */
    public static final int MAX_OTHERS = Position.MAX_VOLUMES - 1;

    private final SortedMap<String, Store> byName;
    private boolean owned = true;

    /** Takes over the stores. */
    public Volumes(Store main, Map<String, Store> others) {
        if (others.size() > MAX_OTHERS || others.containsKey(MAIN)) {
            throw new IllegalArgumentException(
                    "up to " + MAX_OTHERS + " more journals may be named: " + others.keySet());
        }
        byName = new TreeMap<>(others);
        byName.put(MAIN, main);
    }

    public static Volumes of(Store main) {
        return new Volumes(main, Map.of());
    }

    public Store main() {
        return named(MAIN);
    }

    /** In alphabetical order, so the main one is first. */
    public List<String> names() {
        return List.copyOf(byName.keySet());
    }

    /** Throws {@link StoreException} if there is none. */
    public Store named(String name) {
        Store store = byName.get(name);
        if (store == null) {
            throw new StoreException(main().describe("") + " keeps part of its data in the journal \"" + name
                    + "\", which is not configured. Name it under [store] journals; to do without it, use dragoman"
                    + " store export and import. Nothing was changed");
        }
        return store;
    }

    /** The same stores, for a user that is not to close them. */
    public Volumes borrowed() {
        Volumes same = new Volumes(main(), byName.tailMap(MAIN + '\0'));
        same.owned = false;
        return same;
    }

    /** Deletes the journal, newest first. */
    public void erase() throws IOException {
        for (int number : Segments.numbers(main(), CheckpointFile.SUFFIX)) {
            main().delete(Segments.name(number, CheckpointFile.SUFFIX));
        }
        List<Integer> numbers = Segments.numbers(main());
        for (int i = numbers.size() - 1; i >= 0; i--) {
            for (Store store : byName.values()) {
                store.delete(Segments.name(numbers.get(i)));
            }
        }
    }

    /** The main store goes last, since a standby waits for that one. */
    @Override
    public void close() throws IOException {
        List<Store> stores = new ArrayList<>(byName.values());
        Collections.reverse(stores);
        closeAll(owned ? stores : List.of());
    }

    /** Closes each even if one fails. */
    static void closeAll(Collection<? extends Closeable> all) throws IOException {
        IOException first = null;
        for (Closeable each : all) {
            try {
                each.close();
            } catch (IOException e) {
                first = first == null ? e : first;
            }
        }
        if (first != null) {
            throw first;
        }
    }
}

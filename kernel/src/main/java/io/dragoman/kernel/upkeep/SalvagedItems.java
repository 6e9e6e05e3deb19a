package io.dragoman.kernel.upkeep;

import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Bytes;
import io.dragoman.kernel.codec.ByteReader;
import io.dragoman.kernel.codec.ByteWriter;
import io.dragoman.kernel.codec.NameCodec;
import io.dragoman.kernel.journal.Catalog;
import io.dragoman.kernel.journal.ItemKind;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Chooses, of the catalog items that a damaged store still shows, a set in which nothing refers to what is lost. */
final class SalvagedItems {
    private final SortedMap<Long, Item> kept = new TreeMap<>();
    private long lastNumber;

    /** The items are oldest first. No item or backlog has a number above the last. */
    SalvagedItems(List<Catalog.Item> found, long lastNumber) {
        this.lastNumber = lastNumber;
        // If a deletion was lost, the same thing may be there twice, and the newer one counts.
        Map<List<Object>, Item> newest = new HashMap<>();
        for (Catalog.Item each : found) {
            ByteReader in = each.read();
            Item item = new Item(each.number(), ItemKind.read(in), in.getRest());
            newest.put(List.of(item.kind, item.identity()), item);
        }
        newest.values().forEach(item -> kept.put(item.number, item));
        List<Item> dangling = kept.values().stream()
                .filter(item -> !refersToWhatIsKept(item, newest.keySet()))
                .toList();
        dangling.forEach(item -> kept.remove(item.number));
    }

    @Nullable
    ItemKind kindOf(long number) {
        Item item = kept.get(number);
        return item == null ? null : item.kind;
    }

    int size() {
        return kept.size();
    }

    void addQueue(long number, String name) {
        kept.put(
                number,
                new Item(
                        number,
                        ItemKind.QUEUE,
                        Bytes.wrap(new ByteWriter().putText(name).toArray())));
    }

    /** Keeps the retained values whose messages are among these, and returns the ids of those. */
    Set<Long> matchRetainedValues(Set<Long> intactIds) {
        return keepOnly(ItemKind.RETAINED_VALUE, intactIds, in -> {
            in.getText();
            return in.getNumber();
        });
    }

    /** Leaves exactly one reason for each of these dead letters. */
    void matchDeadLetters(Set<Long> intactIds) {
        Set<Long> explained = keepOnly(ItemKind.DEAD_LETTER, intactIds, ByteReader::getNumber);
        for (long id : intactIds) {
            if (!explained.contains(id)) {
                ByteWriter fields = new ByteWriter().putNumber(id).putText("the reason was lost to damage");
                lastNumber++;
                kept.put(lastNumber, new Item(lastNumber, ItemKind.DEAD_LETTER, Bytes.wrap(fields.toArray())));
            }
        }
    }

    void writeTo(Contents contents) throws IOException {
        for (Item item : kept.values()) {
            contents.item(item.number, item.kind, item.fields);
        }
    }

    private boolean refersToWhatIsKept(Item item, Set<List<Object>> identities) {
        ByteReader in = item.read();
        return switch (item.kind) {
            case SESSION_KEY -> kindOf(in.getNumber()) == ItemKind.SESSION;
            case SESSION_SUBSCRIPTION -> {
                boolean hasSession = kindOf(in.getNumber()) == ItemKind.SESSION;
                AddressPattern pattern = NameCodec.readPattern(in);
                String group = in.getOptionalText();
                yield hasSession
                        && (group == null || identities.contains(List.of(ItemKind.GROUP, List.of(group, pattern))));
            }
            default -> true;
        };
    }

    private Set<Long> keepOnly(ItemKind kind, Set<Long> ids, ToLongFunction<ByteReader> idOf) {
        Set<Long> matched = new HashSet<>();
        kept.values().removeIf(item -> {
            long id = item.kind == kind ? idOf.applyAsLong(item.read()) : 0;
            return item.kind == kind && !(ids.contains(id) && matched.add(id));
        });
        return matched;
    }

    private record Item(long number, ItemKind kind, Bytes fields) {
        ByteReader read() {
            return new ByteReader(fields.array(), fields.offset(), fields.offset() + fields.length());
        }

        Object identity() {
            ByteReader in = read();
            return switch (kind) {
                case QUEUE, TOPIC, UNCLAIMED_BACKLOG, RETAINED_VALUE -> in.getText();
                case PREPARED_BRANCH, COMMITTED_BRANCH -> in.getBytes();
                case GROUP -> List.of(in.getText(), NameCodec.readPattern(in));
                case SESSION_KEY -> fields;
                default -> number;
            };
        }
    }
}

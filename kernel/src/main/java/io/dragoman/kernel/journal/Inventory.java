package io.dragoman.kernel.journal;

import io.dragoman.api.store.Store;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds a journal's segments and checks their headers, before anything else is read. It writes nothing.
 *
 * @param first the number of the oldest segment; in an empty journal, of the first to come
 * @param sizes for each segment from that one on, what its files take
 */
record Inventory(int first, List<Long> sizes) {
    private static final String BAD_HEADER = "its header fails its checksum, or is another file's";

    /** If the listener for damage returns, a header is worked out from the batches behind it where that can be done. */
    static Inventory take(Segments segments, Consumer<Damage> onDamage) throws IOException {
        Store main = segments.volumes().main();
        List<Integer> numbers = Segments.numbers(main);
        int first = numbers.isEmpty() ? 1 : numbers.get(0);
        List<Long> sizes = new ArrayList<>();
        for (int number : numbers) {
            if (number != first + sizes.size()) {
                onDamage.accept(Damage.missing(main.describe(Segments.name(first + sizes.size()))));
                sizes.addAll(Collections.nCopies(number - first - sizes.size(), 0L));
            }
            SegmentHeader header = readMain(segments, number, onDamage);
            sizes.add(header == null ? 0 : admit(segments, header, onDamage));
        }
        Inventory inventory = new Inventory(first, sizes);
        inventory.checkNothingIsAhead(segments, onDamage);
        return inventory;
    }

    /** The newest segment, or the one before the first if there is none. */
    int last() {
        return first + sizes.size() - 1;
    }

    static @Nullable SegmentHeader readMain(Segments segments, int number, Consumer<Damage> onDamage)
            throws IOException {
        Store main = segments.volumes().main();
        String path = main.describe(Segments.name(number));
        try (Store.Reader file = main.open(Segments.name(number))) {
            SegmentHeader header = SegmentHeader.read(file, 0, path);
            if (header != null && header.number() == number) {
                return header;
            }
            onDamage.accept(new Damage(path, 0, BAD_HEADER));
            return workOut(segments, number, new FileWindow(file));
        }
    }

    // Any batch's header shows the salt, and proves it by its checksum.
    private static @Nullable SegmentHeader workOut(Segments segments, int number, FileWindow file) throws IOException {
        for (int offset = 0; offset < file.size(); offset += BatchHeader.ALIGNMENT) {
            long salt = file.longAt(offset);
            if (salt % 2 != 0
                    && BatchHeader.decode(file.view(offset, BatchHeader.BYTES), salt, Position.of(number, 0, offset))
                            != null) {
                long keyCheck = segments.keyCheck(number, salt);
                return new SegmentHeader(
                        number,
                        salt,
                        SegmentScanner.UNKNOWN,
                        keyCheck,
                        segments.volumes().names());
            }
        }
        return null;
    }

    private static long admit(Segments segments, SegmentHeader header, Consumer<Damage> onDamage) throws IOException {
        segments.admit(header);
        long size = 0;
        for (int volume = 0; volume < header.volumes().size(); volume++) {
            String path = segments.describe(header, volume);
            try (Store.Reader file = segments.open(header, volume)) {
                size += file.size();
                SegmentHeader own = volume == 0 ? header : SegmentHeader.read(file, volume, path);
                if (own == null || own.salt() != header.salt()) {
                    onDamage.accept(new Damage(path, 0, BAD_HEADER));
                }
            } catch (NoSuchFileException missing) {
                onDamage.accept(Damage.missing(path));
            }
        }
        return size;
    }

    /** A crash may leave the next segment's file in another volume, but only with nothing in it. */
    private void checkNothingIsAhead(Segments segments, Consumer<Damage> onDamage) throws IOException {
        List<String> names = segments.volumes().names();
        for (String name : names.subList(1, names.size())) {
            Store store = segments.volumes().named(name);
            for (int number : Segments.numbers(store)) {
                if (number > last() + 1 || (number == last() + 1 && holdsBatches(store, number))) {
                    onDamage.accept(new Damage(
                            store.describe(Segments.name(number)),
                            Damage.WHOLE_FILE,
                            "has no counterpart in " + segments.volumes().main().describe("")));
                    break;
                }
            }
        }
    }

    private static boolean holdsBatches(Store store, int number) throws IOException {
        try (Store.Reader file = store.open(Segments.name(number))) {
            for (int volume = 1; volume < Position.MAX_VOLUMES; volume++) {
                SegmentHeader header = SegmentHeader.read(file, volume, store.describe(Segments.name(number)));
                if (header != null) {
                    return new FileWindow(file).longAt(SegmentHeader.sizeFor(header.volumes())) == header.salt();
                }
            }
            return true;
        }
    }
}

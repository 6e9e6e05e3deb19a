package io.dragoman.kernel.journal;

import io.dragoman.api.store.Store;
import io.dragoman.kernel.store.FolderStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.random.RandomGenerator;
import javax.crypto.SecretKey;
import org.jspecify.annotations.Nullable;

/**
 * Names, creates and retires a journal's segments, and knows their headers. It may be called from several threads.
 *
 * <p>A segment has a file in every volume. That in the main one is created last and deleted first, so it says whether
 * the segment exists.
 */
final class Segments {
    private final Volumes volumes;
    private final @Nullable SecretKey key;
    private final Map<Integer, SegmentHeader> headers = new ConcurrentHashMap<>();

    Segments(Volumes volumes, @Nullable SecretKey key) {
        this.volumes = volumes;
        this.key = key;
    }

    /** The name of a file that is numbered like a segment. */
    static String name(int number, String suffix) {
        String digits = Integer.toString(number);
        return "0".repeat(10 - digits.length()) + digits + suffix;
    }

    /** The numbers of such files, in order. */
    static List<Integer> numbers(Store store, String suffix) throws IOException {
        return store.list().stream()
                .filter(name -> name.endsWith(suffix))
                .map(name -> name.substring(0, name.length() - suffix.length()))
                .filter(digits -> digits.matches("[01]\\d{9}"))
                .map(Integer::valueOf)
                .filter(number -> number > 0 && number <= Position.MAX_SEGMENT)
                .sorted()
                .toList();
    }

    static String name(int number) {
        return name(number, FolderStore.SEGMENT_SUFFIX);
    }

    static List<Integer> numbers(Store store) throws IOException {
        return numbers(store, FolderStore.SEGMENT_SUFFIX);
    }

    Volumes volumes() {
        return volumes;
    }

    int tagBytes() {
        return key == null ? 0 : Encryption.TAG_BYTES;
    }

    /** Null if the segment is not known, or no longer. */
    @Nullable
    SegmentHeader header(int number) {
        return headers.get(number);
    }

    /** Learns of a segment that exists, or throws {@link StoreException} if its key or a volume of it is not here. */
    void admit(SegmentHeader header) {
        header.volumes().forEach(volumes::named);
        if (header.keyCheck() != keyCheck(header.number(), header.salt())) {
            String cause = key == null
                    ? " is encrypted, and no [store] encryption_key is set"
                    : header.keyCheck() == 0
                            ? " is not encrypted, but [store] encryption_key is set"
                            : " was encrypted with another key than [store] encryption_key";
            throw new StoreException(describe(header, 0) + cause + ". Nothing was changed. To add, change or remove a"
                    + " key, use dragoman store export and import");
        }
        headers.put(header.number(), header);
    }

    long keyCheck(int number, long salt) {
        return Encryption.check(key, number, salt);
    }

    Frames frames(SegmentHeader header) {
        return frames(header, "segment");
    }

    /** The purpose keeps other files that belong to the segment from sharing its key. */
    Frames frames(SegmentHeader header, String purpose) {
        return new Frames(key == null ? null : new Encryption(key, purpose, header));
    }

    Store.Reader open(SegmentHeader header, int volume) throws IOException {
        return storeOf(header, volume).open(name(header.number()));
    }

    String describe(SegmentHeader header, int volume) {
        return storeOf(header, volume).describe(name(header.number()));
    }

    /** The header of the segment after this one. */
    SegmentHeader headerAfter(int number, int batches, RandomGenerator salts) {
        if (number == Position.MAX_SEGMENT) {
            throw new StoreException(volumes.main().describe("")
                    + " has used all its segment numbers. Renew it with dragoman store export and import");
        }
        // The salt is odd so that a spare's zeros are never taken for it.
        long salt = salts.nextLong() | 1;
        return new SegmentHeader(number + 1, salt, batches, keyCheck(number + 1, salt), volumes.names());
    }

    /** Makes a segment that holds only its headers, durably, and returns a writer for each volume. */
    List<Store.Writer> create(SegmentHeader header) throws IOException {
        List<Store.Writer> writers = new ArrayList<>();
        try {
            for (int volume = header.volumes().size() - 1; volume >= 0; volume--) {
                writers.add(0, storeOf(header, volume).create(name(header.number()), header.encode(volume)));
            }
        } catch (IOException e) {
            Volumes.closeAll(writers);
            throw e;
        }
        headers.put(header.number(), header);
        return writers;
    }

    /** Removes the oldest segment. That is durable on return, so a crash never leaves a gap in the log. */
    void retire(int number) throws IOException {
        for (String volume : volumes.names()) {
            volumes.named(volume).delete(name(number));
        }
        headers.remove(number);
    }

    /** Finishes a retirement that a crash cut short. */
    void retireAllBefore(int oldest) throws IOException {
        Set<Integer> left = new TreeSet<>();
        for (String volume : volumes.names()) {
            left.addAll(numbers(volumes.named(volume)));
        }
        for (int number : left) {
            if (number < oldest) {
                retire(number);
            }
        }
    }

    private Store storeOf(SegmentHeader header, int volume) {
        return volumes.named(header.volumes().get(volume));
    }
}

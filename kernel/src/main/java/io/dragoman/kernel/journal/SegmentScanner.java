package io.dragoman.kernel.journal;

import io.dragoman.api.store.Store;
import io.dragoman.kernel.codec.ByteReader;
import io.dragoman.kernel.store.MemoryStore;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads one segment's batches in order, from all its volumes, and hands on their changes. It writes nothing. */
final class SegmentScanner implements Closeable {
    /** In place of the number of batches, for the segment that was being written. */
    static final int UNKNOWN = Integer.MAX_VALUE;

    private final SegmentHeader segment;
    private final List<PartReader> files = new ArrayList<>();
    private final Consumer<ByteReader> changes;
    private final Consumer<Damage> onDamage;
    private int batches;

    // What is known of the next batch.
    private final @Nullable BatchHeader[] parts;
    private @Nullable ByteReader foundChanges;

    // What follows the first bad batch.
    private @Nullable List<PartReader.Remains> remains;

    /** If the listener for damage returns, the scan goes on with what is intact. */
    SegmentScanner(
            Segments segments,
            SegmentHeader segment,
            Mark start,
            Consumer<ByteReader> changes,
            Consumer<Damage> onDamage)
            throws IOException {
        this.segment = segment;
        this.changes = changes;
        this.onDamage = onDamage;
        batches = start.batches();
        parts = new BatchHeader[segment.volumes().size()];
        Frames frames = segments.frames(segment);
        try {
            for (int volume = 0; volume < parts.length; volume++) {
                files.add(new PartReader(
                        openOrEmpty(segments, volume), segment, volume, segments.describe(segment, volume), frames));
                files.get(volume).moveTo(start.offsets().get(volume));
            }
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    /**
     * Reads up to a torn tail, or as many batches as the segment is known to have.
     *
     * @param checkBodies if not, they are checked when they are read
     */
    void scan(int knownBatches, boolean checkBodies) throws IOException {
        while (batches < knownBatches) {
            Damage damage = examineNext(checkBodies);
            if (damage != null) {
                if (knownBatches == UNKNOWN && !isVouchedFor(batches + 1)) {
                    return;
                }
                onDamage.accept(damage);
            }
            passNext();
            if (damage != null && !findNextIntact(knownBatches)) {
                return;
            }
        }
    }

    /**
     * Reads the batches that are whole by now, of a segment that a broker may be writing. It returns how many there are
     * known to be, which is more if a later one vouches for one that is damaged, or was finished meanwhile.
     */
    int scanSoFar() throws IOException {
        while (examineNext(true) == null) {
            passNext();
        }
        return remains().stream().mapToInt(PartReader.Remains::syncedNumber).reduce(batches, Math::max);
    }

    /** Where the scan has come to. */
    Mark mark() {
        return new Mark(
                segment.number(),
                batches,
                files.stream().map(PartReader::offset).toList());
    }

    /** After a scan that ended at a tail, what that is made of. It is empty if the last write was whole. */
    List<TornTail> tornTails() throws IOException {
        List<TornTail> tails = new ArrayList<>();
        for (int volume = 0; volume < files.size(); volume++) {
            int end = remains().get(volume).end();
            if (end > files.get(volume).offset()) {
                tails.add(new TornTail(segment, volume, files.get(volume).offset(), end));
            }
        }
        return tails;
    }

    @Override
    public void close() throws IOException {
        Volumes.closeAll(files);
    }

    // A missing file has been reported with the headers.
    private Store.Reader openOrEmpty(Segments segments, int volume) throws IOException {
        try {
            return segments.open(segment, volume);
        } catch (NoSuchFileException missing) {
            Store empty = new MemoryStore();
            empty.create("", ByteBuffer.allocate(0)).close();
            return empty.open("");
        }
    }

    /** Returns the first thing wrong with the next batch. */
    private @Nullable Damage examineNext(boolean checkBodies) throws IOException {
        Damage first = null;
        int expected = 0;
        int found = 0;
        foundChanges = null;
        for (int volume = 0; volume < parts.length; volume++) {
            BatchHeader part = files.get(volume).header();
            parts[volume] = part != null && part.number() == batches + 1 ? part : null;
            if (part != null && parts[volume] != null) {
                expected |= part.volumes();
                found |= 1 << volume;
                Damage damage = examine(files.get(volume), part, checkBodies);
                first = first == null ? damage : first;
            }
        }
        return first != null || (found != 0 && found == expected)
                ? first
                : files.get(lackingVolume(expected & ~found)).damage("a batch is missing or fails its checksum");
    }

    private @Nullable Damage examine(PartReader file, BatchHeader part, boolean checkBodies) throws IOException {
        Damage damage = file.check(part, checkBodies);
        if (part.changeBytes() > 0) {
            foundChanges = file.changes(part);
            return damage == null && foundChanges == null ? file.damage("a batch fails its checksum") : damage;
        }
        return damage;
    }

    /** With no part to name it, the volume is one where something follows that is no header. */
    private int lackingVolume(int lacking) throws IOException {
        if (lacking != 0) {
            return Math.min(Integer.numberOfTrailingZeros(lacking), files.size() - 1);
        }
        for (int volume = files.size() - 1; volume > 0; volume--) {
            PartReader file = files.get(volume);
            if (file.header() == null && remains().get(volume).end() > file.offset()) {
                return volume;
            }
        }
        return 0;
    }

    private void passNext() {
        if (foundChanges != null) {
            changes.accept(foundChanges);
        }
        for (int volume = 0; volume < parts.length; volume++) {
            BatchHeader part = parts[volume];
            files.get(volume).moveTo(files.get(volume).offset() + (part == null ? 0 : part.partBytes()));
        }
        batches++;
    }

    private boolean findNextIntact(int knownBatches) throws IOException {
        int next = UNKNOWN;
        boolean lostTrack = Arrays.stream(parts).allMatch(Objects::isNull);
        for (PartReader file : files) {
            file.skipDamage();
            BatchHeader header = file.header();
            while (header != null && header.number() <= batches) { // Its turn would never come.
                file.moveTo(file.offset() + BatchHeader.ALIGNMENT);
                file.skipDamage();
                header = file.header();
            }
            next = header == null ? next : Math.min(next, header.number());
        }
        if (lostTrack && next > batches) {
            batches = Math.min(next - 1, knownBatches);
        }
        return next != UNKNOWN || !lostTrack;
    }

    private boolean isVouchedFor(int batch) throws IOException {
        return remains().stream().anyMatch(each -> each.syncedNumber() >= batch);
    }

    private List<PartReader.Remains> remains() throws IOException {
        if (remains == null) {
            List<PartReader.Remains> found = new ArrayList<>();
            for (PartReader file : files) {
                found.add(file.remains());
            }
            remains = found;
        }
        return remains;
    }
}

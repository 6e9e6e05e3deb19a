package io.dragoman.kernel.journal;

import io.dragoman.kernel.codec.ByteReader;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a journal back: the newest checkpoint, and the batches after it. It writes nothing, and is used once. */
final class Recovery {
    private final Segments segments;
    private final Consumer<Damage> onDamage;
    private final Progress progress;
    private int oldestNeeded = 1;
    private int lastBatches;
    private List<TornTail> tornTails = List.of();

    /** If the listener for damage returns, the recovery goes on with what is intact. */
    Recovery(Segments segments, Consumer<Damage> onDamage, Progress progress) {
        this.segments = segments;
        this.onDamage = onDamage;
        this.progress = progress;
    }

    /** Reads the messages of the last segment only. The others' are checked when they are delivered. */
    void replay(Checkpoints checkpoints, Ledger ledger, Catalog catalog, Replica backlogs) throws IOException {
        Inventory inventory = Inventory.take(segments, onDamage);
        ledger.startAt(inventory.first());
        inventory.sizes().forEach(ledger::seal);
        CheckpointFile.Restored restored = checkpoints.restore(catalog, backlogs);
        oldestNeeded = restored == null ? oldestNeeded : restored.oldestNeeded();
        scan(inventory, restored == null ? null : restored.mark(), false, (segment, changes) -> {
            int entryBytes = changes.getFixedInt();
            ByteReader entries = changes.split(entryBytes);
            checkpoints.count(entryBytes + changes.remaining());
            catalog.replay(changes, segment);
            backlogs.replay(entries);
        });
    }

    /** Reads every byte of every segment, and rebuilds nothing. */
    void verify() throws IOException {
        scan(Inventory.take(segments, onDamage), null, true, (segment, changes) -> {});
    }

    /** How many whole batches the last segment has. */
    int lastBatches() {
        return lastBatches;
    }

    List<TornTail> tornTails() {
        return tornTails;
    }

    private void scan(Inventory inventory, @Nullable Mark start, boolean checkBodies, Changes listener)
            throws IOException {
        int first = start == null ? inventory.first() : start.segment();
        for (int number = first; number <= inventory.last(); number++) {
            progress.reached((long) number - first, inventory.last() + 1L - first);
            SegmentHeader segment = segments.header(number);
            if (segment != null) {
                scan(segment, start != null && number == first ? start : Mark.startOf(segment), checkBodies, listener);
            }
        }
        progress.reached(inventory.last() + 1L - first, inventory.last() + 1L - first);
        if (oldestNeeded < inventory.first()) {
            onDamage.accept(Damage.missing(segments.volumes().main().describe(Segments.name(inventory.first() - 1))));
        }
    }

    private void scan(SegmentHeader segment, Mark start, boolean checkBodies, Changes listener) throws IOException {
        Consumer<ByteReader> changes = in -> {
            oldestNeeded = in.getFixedInt();
            listener.replay(segment.number(), in);
        };
        SegmentHeader next = segments.header(segment.number() + 1);
        try (SegmentScanner scanner = new SegmentScanner(segments, segment, start, changes, onDamage)) {
            scanner.scan(next == null ? SegmentScanner.UNKNOWN : next.previousBatches(), checkBodies || next == null);
            lastBatches = scanner.mark().batches();
            tornTails = next == null ? scanner.tornTails() : List.of();
        }
    }

    private interface Changes {
        void replay(int segment, ByteReader changes);
    }
}

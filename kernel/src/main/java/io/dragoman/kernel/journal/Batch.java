package io.dragoman.kernel.journal;

import io.dragoman.api.message.Message;
import io.dragoman.kernel.codec.ByteWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A batch in memory; {@link BatchHeader} has its form on disk. The kernel's thread fills and closes it, the writer's
 * seals it, and once confirmed it returns to the kernel's to be used again.
 */
final class Batch {
    private static final int REUSABLE_BYTES = 4 << 20;

    /** For each volume. */
    final ByteWriter[] bodies;
    /** For each volume, the offset at which its part goes. */
    final int[] starts;

    final ByteWriter entries = new ByteWriter();
    final ByteWriter catalog = new ByteWriter();
    /** The frame of the entries and the catalog, once it is sealed. */
    final ByteWriter changes = new ByteWriter();
    /** Touched by the kernel's thread alone. */
    final List<Runnable> whenConfirmed = new ArrayList<>();

    /** Counts the batches of this run. */
    long serial;

    int segment;
    int number;
    /** It is to be written even if it is empty, and synced even if others are not. */
    boolean forced;

    private int bodyBytes;
    private int volumesConcerned;
    private int oldestSegment;
    private int volumes;
    private int leadingVolume;
    private int changeBytes;

    Batch(int volumeCount) {
        bodies = Stream.generate(ByteWriter::new).limit(volumeCount).toArray(ByteWriter[]::new);
        starts = new int[volumeCount];
    }

    BodyRecord append(List<Message> variants, int volume, boolean compress, int tagBytes) {
        ByteWriter out = bodies[volume];
        BodyRecord body = BodyRecord.append(out, bodiesPosition(volume) + out.size(), variants, compress, tagBytes);
        bodyBytes += body.size();
        volumes |= 1 << volume;
        return body;
    }

    /** Notes that a change is about a message in this volume. */
    void concerns(int volume) {
        volumesConcerned |= 1 << volume;
    }

    int contentBytes() {
        return bodyBytes + entries.size() + catalog.size();
    }

    /** Puts the changes where there is a write anyway, or else with their messages, so that other volumes are spared. */
    void close(int oldestNeeded, int tagBytes) {
        int candidates = (volumes != 0 ? volumes : volumesConcerned) & ((1 << bodies.length) - 1);
        leadingVolume = candidates == 0 ? 0 : Integer.numberOfTrailingZeros(candidates);
        volumes |= 1 << leadingVolume;
        oldestSegment = oldestNeeded;
        changeBytes = Frames.HEADER_BYTES + 2 * Integer.BYTES + entries.size() + catalog.size() + tagBytes;
    }

    /** The header of its part in a volume, or null if it has none there. */
    @Nullable
    BatchHeader header(int volume, int syncedNumber) {
        return (volumes & 1 << volume) == 0
                ? null
                : new BatchHeader(
                        number,
                        syncedNumber,
                        volumes,
                        bodies[volume].size(),
                        volume == leadingVolume ? changeBytes : 0);
    }

    /** Where the next batch's part goes. */
    int end(int volume) {
        BatchHeader header = header(volume, 0);
        return starts[volume] + (header == null ? 0 : header.partBytes());
    }

    /** Makes it ready for the disk, unless it is. */
    void seal(Frames frames) {
        if (changes.size() > 0) {
            return;
        }
        for (int volume = 0; volume < bodies.length; volume++) {
            frames.seal(bodies[volume], bodiesPosition(volume));
        }
        int start = Frames.begin(changes);
        changes.putFixedInt(oldestSegment).putFixedInt(entries.size());
        changes.putRaw(entries.array(), 0, entries.size()).putRaw(catalog.array(), 0, catalog.size());
        Frames.end(changes, start, frames.tagBytes());
        frames.seal(changes, bodiesPosition(leadingVolume) + bodies[leadingVolume].size());
    }

    /** Empties the batch, unless it has grown too large to be worth keeping. */
    boolean clearForReuse() {
        if (contentBytes() > REUSABLE_BYTES) {
            return false;
        }
        for (ByteWriter section : bodies) {
            section.clear();
        }
        entries.clear();
        catalog.clear();
        changes.clear();
        whenConfirmed.clear();
        forced = false;
        bodyBytes = 0;
        volumesConcerned = 0;
        volumes = 0;
        return true;
    }

    private long bodiesPosition(int volume) {
        return Position.of(segment, volume, starts[volume] + BatchHeader.BYTES);
    }
}

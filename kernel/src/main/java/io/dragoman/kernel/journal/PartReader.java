package io.dragoman.kernel.journal;

import io.dragoman.api.store.Store;
import io.dragoman.kernel.codec.ByteReader;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Walks over the batches' parts in one of a segment's files. It takes over the file, and writes nothing. */
final class PartReader implements Closeable {
    static final String BAD_MESSAGE = "a message fails its checksum";

    private final Store.Reader file;
    private final FileWindow window;
    private final SegmentHeader segment;
    private final int volume;
    private final String path;
    private final Frames frames;
    private int offset;

    PartReader(Store.Reader file, SegmentHeader segment, int volume, String path, Frames frames) throws IOException {
        this.file = file;
        this.segment = segment;
        this.volume = volume;
        this.path = path;
        this.frames = frames;
        window = new FileWindow(file);
    }

    /** Where the next part starts. */
    int offset() {
        return offset;
    }

    void moveTo(int newOffset) {
        offset = newOffset;
    }

    /** The next part's header, or null if there is no intact one. */
    @Nullable
    BatchHeader header() throws IOException {
        return headerAt(offset);
    }

    /** The next part's changes, or null if they are not intact. */
    @Nullable
    ByteReader changes(BatchHeader header) throws IOException {
        int start = offset + BatchHeader.BYTES + header.bodyBytes();
        return isWhole(header) ? frames.open(window.copy(start, header.changeBytes()), positionOf(start)) : null;
    }

    /** Checks the next part's size and padding, and if asked its messages. It returns the first that is wrong. */
    @Nullable
    Damage check(BatchHeader header, boolean bodiesToo) throws IOException {
        if (!isWhole(header)) {
            return damage("the file ends inside a batch");
        }
        int bodiesEnd = offset + BatchHeader.BYTES + header.bodyBytes();
        int next = offset + BatchHeader.BYTES;
        while (bodiesToo && next < bodiesEnd) {
            byte[] frame = window.frameAt(next, bodiesEnd);
            if (frame == null || !frames.isIntact(frame, positionOf(next))) {
                return new Damage(path, next, BAD_MESSAGE);
            }
            next += frame.length;
        }
        int contentEnd = bodiesEnd + header.changeBytes();
        byte[] padding = window.copy(contentEnd, offset + header.partBytes() - contentEnd);
        return Arrays.equals(padding, new byte[padding.length]) ? null : damage("a batch's padding is not zeros");
    }

    /** Something wrong with the next part. */
    Damage damage(String finding) {
        return new Damage(path, offset, finding);
    }

    /** Goes to the next intact header, or to the end of the file. */
    void skipDamage() throws IOException {
        do {
            offset = nextSalt(offset);
            offset += offset < window.size() && header() == null ? BatchHeader.ALIGNMENT : 0;
        } while (offset < window.size() && header() == null);
    }

    /** Looks through the rest of the file for what was written to this segment. */
    Remains remains() throws IOException {
        boolean onlyTheSaltIsWrong =
                BatchHeader.decodeAfterSalt(window.view(offset, BatchHeader.BYTES), segment.salt(), positionOf(offset))
                        != null;
        int last = onlyTheSaltIsWrong ? offset : -1;
        int syncedNumber = 0;
        for (int at = nextSalt(offset); at < window.size(); at = nextSalt(at + BatchHeader.ALIGNMENT)) {
            BatchHeader later = headerAt(at);
            syncedNumber = Math.max(syncedNumber, later == null ? 0 : later.syncedNumber());
            last = at;
        }
        // Without its header, nothing says how far the last part goes.
        BatchHeader header = last < 0 ? null : headerAt(last);
        long end = last < 0 ? offset : header == null ? window.size() : (long) last + header.partBytes();
        return new Remains((int) Math.min(end, Math.max(offset, window.size())), syncedNumber);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private @Nullable BatchHeader headerAt(int at) throws IOException {
        return BatchHeader.decode(window.view(at, BatchHeader.BYTES), segment.salt(), positionOf(at));
    }

    private boolean isWhole(BatchHeader header) {
        return (long) offset + header.partBytes() <= window.size();
    }

    private int nextSalt(int from) throws IOException {
        int at = from;
        while (at < window.size() && window.longAt(at) != segment.salt()) {
            at += BatchHeader.ALIGNMENT;
        }
        return at;
    }

    private long positionOf(int at) {
        return Position.of(segment.number(), volume, at);
    }

    /**
     * What follows the whole batches.
     *
     * @param end where it ends; the offset of the next part if there is nothing
     * @param syncedNumber the last batch that any of it vouches for
     */
    record Remains(int end, int syncedNumber) {}
}

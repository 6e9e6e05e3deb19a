package io.dragoman.kernel.journal;

import io.dragoman.api.store.Store;
import io.dragoman.api.store.StoreUnavailableException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What follows the whole batches in one of the last segment's files. A crash tore it before it was confirmed, or else
 * the very last write was damaged, and nothing can tell which.
 */
record TornTail(SegmentHeader segment, int volume, int start, int end) {
    private static final Logger LOG = LoggerFactory.getLogger(TornTail.class);
    private static final String SUFFIX = ".cut";
    private static final int MAX_KEPT = 10;

    /** Copies the bytes to a file beside their own, and says so. */
    void keepAside(Segments segments) throws IOException {
        Store store = segments.volumes().named(segment.volumes().get(volume));
        List<Integer> earlier = Segments.numbers(store, SUFFIX);
        for (int number : earlier.subList(0, Math.max(0, earlier.size() + 1 - MAX_KEPT))) {
            store.delete(Segments.name(number, SUFFIX));
        }
        String name = Segments.name(segment.number(), SUFFIX);
        String fate = "are kept in " + store.describe(name);
        try (Store.Reader from = segments.open(segment, volume);
                Store.Writer to = store.create(name, ByteBuffer.allocate(0))) {
            Backup.copy(from, start, end, to, 0);
        } catch (StoreUnavailableException e) {
            // A full disk must not keep the broker from starting, for only its consumers can empty it.
            store.delete(name);
            fate = "could not be kept: " + e.getMessage();
        }
        LOG.warn("{}. The bytes that were cut {}", describe(segments), fate);
    }

    String describe(Segments segments) {
        return "The last write to " + segments.describe(segment, volume)
                + " is incomplete, and the journal ends at offset " + start;
    }
}

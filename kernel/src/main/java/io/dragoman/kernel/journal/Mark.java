package io.dragoman.kernel.journal;

import java.util.Collections;
import java.util.List;

/**
 * A place between two batches.
 *
 * @param batches how many of the segment's come before it
 * @param offsets for each of the segment's volumes, where the next part goes
 */
record Mark(int segment, int batches, List<Integer> offsets) {
    static Mark startOf(SegmentHeader segment) {
        List<String> volumes = segment.volumes();
        return new Mark(segment.number(), 0, Collections.nCopies(volumes.size(), SegmentHeader.sizeFor(volumes)));
    }
}

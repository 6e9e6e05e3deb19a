package io.dragoman.kernel.partition;

import java.time.Duration;
import java.util.List;

/**
 * Ties together the pieces that a lasting session has in several partitions. The piece that holds the client id leads.
 *
 * @param generation higher for a later session of the same name
 * @param pieces for the leading piece, the other partitions that have one
 */
public record Lineage(long generation, List<Integer> pieces) {
    public static final Lineage NONE = new Lineage(0, List.of());

    /** How much longer the other pieces last, since their partitions may have seen the client go a little sooner. */
    public static final Duration GRACE = Duration.ofMinutes(1);
}

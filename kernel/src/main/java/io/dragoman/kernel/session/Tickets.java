package io.dragoman.kernel.session;

import io.dragoman.kernel.partition.Share;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Numbers a session's deliveries from 1 to 65,535, round and round. Only a ticket from an earlier lap can be in the
 * way, so those still held are noted once at the start of each lap and nothing is tracked in between. Partitions take
 * the numbers in turn, so that the pieces of one session never give the same.
 */
final class Tickets {
    private static final int HIGHEST = 65_535;

    private final Supplier<List<Claim>> held;
    private final Share share;
    private @Nullable BitSet heldAtStartOfLap;
    private int last = HIGHEST;

    Tickets(Supplier<List<Claim>> held, Share share) {
        this.held = held;
        this.share = share;
    }

    /** Some ticket must be free. */
    int next() {
        do {
            last += share.partitioning().count();
            if (last > HIGHEST) {
                startLap();
            }
        } while (heldAtStartOfLap != null && heldAtStartOfLap.get(last));
        return last;
    }

    private void startLap() {
        BitSet tickets = new BitSet();
        held.get().forEach(claim -> tickets.set(claim.ticket));
        heldAtStartOfLap = tickets.isEmpty() ? null : tickets;
        last = share.index() + 1;
    }
}

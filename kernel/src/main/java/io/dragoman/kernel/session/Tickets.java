package io.dragoman.kernel.session;

import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Numbers a session's deliveries from 1 to 65,535, round and round. Only a ticket from an earlier lap can be in the
 * way, so those still held are noted once at the start of each lap and nothing is tracked in between.
 */
final class Tickets {
    private static final int HIGHEST = 65_535;

    private final Supplier<List<Claim>> held;
    private @Nullable BitSet heldAtStartOfLap;
    private int last = HIGHEST;

    Tickets(Supplier<List<Claim>> held) {
        this.held = held;
    }

    /** Some ticket must be free. */
    int next() {
        do {
            if (last == HIGHEST) {
                startLap();
            }
            last++;
        } while (heldAtStartOfLap != null && heldAtStartOfLap.get(last));
        return last;
    }

    private void startLap() {
        BitSet tickets = new BitSet();
        held.get().forEach(claim -> tickets.set(claim.ticket));
        heldAtStartOfLap = tickets.isEmpty() ? null : tickets;
        last = 0;
    }
}

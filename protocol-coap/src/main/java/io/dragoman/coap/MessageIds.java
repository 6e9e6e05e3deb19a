package io.dragoman.coap;

import java.util.concurrent.ThreadLocalRandom;

/**
 * Numbers the messages to one peer. No id comes again within {@link Timing#EXCHANGE_LIFETIME_MILLIS}, or the peer would
 * acknowledge a new message and drop it as a repeat. Confined to the connection's thread.
 */
final class MessageIds {
    private static final int IDS = 1 << 16;
    private static final int GROUPS = 16;
    private static final int GROUP_IDS = IDS / GROUPS;

    private final int first = ThreadLocalRandom.current().nextInt(IDS);
    private final long[] groupFreeAtMillis = new long[GROUPS];
    private int taken;

    /** How long it is until another may be taken; 0 if that is now. */
    long waitMillis(long nowMillis) {
        long untilFree = groupFreeAtMillis[taken / GROUP_IDS] - nowMillis;
        return taken % GROUP_IDS == 0 ? Math.max(0, Math.min(untilFree, Timing.EXCHANGE_LIFETIME_MILLIS)) : 0;
    }

    int take(long nowMillis) {
        groupFreeAtMillis[taken / GROUP_IDS] = nowMillis + Timing.EXCHANGE_LIFETIME_MILLIS;
        int id = (first + taken) % IDS;
        taken = (taken + 1) % IDS;
        return id;
    }
}

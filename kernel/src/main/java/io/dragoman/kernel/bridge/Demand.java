package io.dragoman.kernel.bridge;

import io.dragoman.api.session.advanced.BridgeEnd;

/**
 * The number that says how far away the nearest consumer is. Its lowest byte counts the bridges to it. For a queue, the
 * next bit says that it has a selector, and the rest names its kernel, which so knows its own demand when a ring brings
 * that back. Any other demand that a ring keeps alive grows with each round, until it is out of reach.
 */
public final class Demand {
    /** How many bits name a kernel. */
    public static final int SITE_BITS = 48;

    private static final int DISTANCE_MASK = 0xFF;
    private static final int CHOOSY = 0x100;
    private static final int SITE_SHIFT = 9;

    private Demand() {}

    /** That of a queue's consumer on its own kernel. */
    public static long ofConsumer(long site, boolean choosy) {
        return site << SITE_SHIFT | (choosy ? CHOOSY : 0);
    }

    /** The same demand from beyond one more bridge. */
    public static long further(long demand) {
        return demand == BridgeEnd.NEVER || distance(demand) >= Mark.MAX_HOPS ? BridgeEnd.NEVER : demand + 1;
    }

    /** The one that messages should follow; of equals, the first. */
    public static long nearer(long first, long second) {
        return first == BridgeEnd.NEVER || (second != BridgeEnd.NEVER && isNearer(second, first)) ? second : first;
    }

    /** A consumer that takes everything counts as nearer than any with a selector. */
    public static boolean isNearer(long demand, long than) {
        return (demand & (CHOOSY | DISTANCE_MASK)) < (than & (CHOOSY | DISTANCE_MASK));
    }

    public static int distance(long demand) {
        return (int) (demand & DISTANCE_MASK);
    }

    public static boolean isChoosy(long demand) {
        return (demand & CHOOSY) != 0;
    }

    public static long site(long demand) {
        return demand >>> SITE_SHIFT;
    }
}

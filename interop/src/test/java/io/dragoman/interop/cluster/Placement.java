package io.dragoman.interop.cluster;

import java.util.stream.IntStream;

/** Finds names that fall into a chosen partition. Stored data depends on the rule, so it can never change. */
final class Placement {
    /** As many as {@link io.dragoman.interop.support.Cluster} has by default. */
    static final int PARTITIONS = 2;

    private Placement() {}

    /** A queue's name, or a topic's first segment, that starts with the stem. */
    static String nameIn(int partition, String stem) {
        return IntStream.iterate(0, suffix -> suffix + 1)
                .mapToObj(suffix -> stem + suffix)
                .filter(name -> partitionOf(name) == partition)
                .findFirst()
                .orElseThrow();
    }

    private static long partitionOf(String name) {
        return (Integer.toUnsignedLong(name.hashCode() * 0x9E3779B9) * PARTITIONS) >>> Integer.SIZE;
    }
}

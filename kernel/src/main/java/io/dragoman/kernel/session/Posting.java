package io.dragoman.kernel.session;

import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.destination.Plan;
import io.dragoman.kernel.feed.Capacity;
import java.util.List;
import java.util.function.BiConsumer;

/** Sends that take effect together, and may have to wait for room in a queue. */
interface Posting {
    /** Plans them afresh, or throws {@link Refused}. */
    List<Plan> plan();

    Due carryOut(List<Plan> plans);

    /** The memory that it takes while it waits, unless that is counted elsewhere. */
    long bytes();

    /** Visits the entries that carrying it out removes from limited queues. */
    default void forEachFreed(BiConsumer<Capacity, Entry> visitor) {}

    /** Whether carrying it out removes an entry from any backlog. */
    default boolean freesAnything() {
        return false;
    }

    /** It was refused, or its connection closed. */
    default void cancel() {}
}

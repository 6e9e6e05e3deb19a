package io.dragoman.kernel;

import io.dragoman.kernel.access.AccessPolicy;
import io.dragoman.kernel.journal.JournalSettings;
import io.dragoman.kernel.limit.ClientLimits;
import io.dragoman.kernel.limit.HeapShare;
import io.dragoman.kernel.partition.Share;
import io.dragoman.kernel.policy.Policy;
import io.dragoman.kernel.routing.RouteTable;
import java.util.List;

/** What a kernel is configured with. */
public record KernelSettings(
        RouteTable routes,
        List<Policy> policies,
        JournalSettings journal,
        HeapShare heap,
        AccessPolicy access,
        ClientLimits limits,
        Share share) {

    /** The largest message that a host may let in: with a full segment, it must fit a 31-bit offset. */
    public static final int MAX_MESSAGE_BYTES = 256 << 20;

    /** Settings that let anyone do anything, within the default limits. */
    public KernelSettings(RouteTable routes, List<Policy> policies, JournalSettings journal, HeapShare heap) {
        this(routes, policies, journal, heap, AccessPolicy.OPEN, ClientLimits.DEFAULTS, Share.WHOLE);
    }

    /** These settings for one partition, of so many that share the heap. */
    public KernelSettings forPartition(Share partition, long sharers) {
        return new KernelSettings(routes, policies, journal, heap.dividedAmong(sharers), access, limits, partition);
    }

    public KernelSettings withAccess(AccessPolicy next) {
        return new KernelSettings(routes, policies, journal, heap, next, limits, share);
    }

    public KernelSettings withRules(RouteTable nextRoutes, List<Policy> nextPolicies) {
        return new KernelSettings(nextRoutes, nextPolicies, journal, heap, access, limits, share);
    }
}

package io.dragoman.kernel;

import io.dragoman.kernel.access.AccessPolicy;
import io.dragoman.kernel.journal.JournalSettings;
import io.dragoman.kernel.limit.ClientLimits;
import io.dragoman.kernel.partition.Share;
import io.dragoman.kernel.policy.Policy;
import io.dragoman.kernel.routing.RouteTable;
import java.util.List;

/**
 * What a kernel is configured with.
 *
 * @param memoryBytes the heap that waiting messages may take before they are left to the disk; the kernel's other
 *     buffers are sized in proportion. An eighth of the heap is a good value
 */
public record KernelSettings(
        RouteTable routes,
        List<Policy> policies,
        JournalSettings journal,
        long memoryBytes,
        AccessPolicy access,
        ClientLimits limits,
        Share share) {

    /** The largest message that a host may let in: with a full segment, it must fit a 31-bit offset. */
    public static final int MAX_MESSAGE_BYTES = 256 << 20;

    /** Settings that let anyone do anything, within the default limits. */
    public KernelSettings(RouteTable routes, List<Policy> policies, JournalSettings journal, long memoryBytes) {
        this(routes, policies, journal, memoryBytes, AccessPolicy.OPEN, ClientLimits.DEFAULTS, Share.WHOLE);
    }

    /** These settings for one partition, which has this much of the memory. */
    public KernelSettings forPartition(Share partition, long partitionMemoryBytes) {
        return new KernelSettings(routes, policies, journal, partitionMemoryBytes, access, limits, partition);
    }
}

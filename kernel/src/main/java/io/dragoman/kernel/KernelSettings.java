package io.dragoman.kernel;

import io.dragoman.kernel.policy.Policy;
import io.dragoman.kernel.routing.RouteTable;
import java.util.List;

/**
 * What a kernel is configured with.
 *
 * @param segmentBytes the size at which the journal starts a new file, at most {@link #MAX_SEGMENT_BYTES}
 * @param memoryBytes the heap that waiting messages may take before they are left to the disk; the kernel's other
 *     buffers are sized in proportion. An eighth of the heap is a good value
 */
public record KernelSettings(RouteTable routes, List<Policy> policies, int segmentBytes, long memoryBytes) {
    public static final int MAX_SEGMENT_BYTES = 1 << 30;

    /** The largest message that a host may let in: with a full segment, it must fit a 31-bit offset. */
    public static final int MAX_MESSAGE_BYTES = 256 << 20;
}

package io.dragoman.openwire;

import io.dragoman.api.protocol.ProtocolLimits;
import java.util.function.LongPredicate;

/**
 * What decoding one message may cost.
 *
 * @param maxInflatedBytes the most that compressed content may turn into
 * @param heap says whether the message may take this many more bytes
 */
record Allowance(ProtocolLimits limits, int maxInflatedBytes, LongPredicate heap) {
    /** For what has been let in before, or is too small to matter. */
    static final Allowance UNCOUNTED = new Allowance(ProtocolLimits.DEFAULT, Integer.MAX_VALUE - 1, bytes -> true);

    void reserve(long bytes) {
        if (!heap.test(bytes)) {
            throw Fault.limit("the broker lacks the memory to decode this message (limits.max_input_memory)");
        }
    }
}

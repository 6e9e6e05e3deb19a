package io.dragoman.kernel.trace;

import org.jspecify.annotations.Nullable;

/**
 * One thing that happened to a message.
 *
 * @param sequence its place in its trace, from 1
 * @param message one number for a message and the copies that routes and subscriptions get
 * @param client the id of the client that sent, got or settled the message in this step, if one did
 */
public record TraceEvent(
        long sequence,
        long time,
        long message,
        Step step,
        String address,
        @Nullable String client,
        @Nullable String protocol,
        String detail) {

    /** What can happen. */
    public enum Step {
        RECEIVED,
        REFUSED,
        DUPLICATE,
        ROUTED,
        QUEUED,
        RETAINED,
        UNMATCHED,
        STORED,
        DELIVERED,
        LOST_FIELDS,
        SETTLED,
        EXPIRED,
        DISCARDED,
        DEAD_LETTERED
    }

    int characters() {
        return address.length() + detail.length() + (client == null ? 0 : client.length());
    }
}

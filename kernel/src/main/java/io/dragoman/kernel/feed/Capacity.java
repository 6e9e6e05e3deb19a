package io.dragoman.kernel.feed;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Address;
import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.backlog.Backlog;
import io.dragoman.kernel.limit.Refused;
import io.dragoman.kernel.policy.Rules;
import io.dragoman.kernel.policy.Setting;
import org.jspecify.annotations.Nullable;

/** The limits of one queue. */
public final class Capacity extends Room {

    private final Feed queue;
    private long maxMessages;
    private long maxBytes;
    private Setting.WhenFull whenFull;

    private boolean mayDrop;

    Capacity(Feed queue) {
        super(queue.facilities.agenda());
        this.queue = queue;
        readLimits();
    }

    void readLimits() {
        maxMessages = limit(queue.rules(), Setting.MAX_MESSAGES);
        maxBytes = limit(queue.rules(), Setting.MAX_SIZE);
        whenFull = queue.rules().get(Setting.WHEN_FULL);
    }

    static boolean isLimited(Rules rules) {
        return Math.min(limit(rules, Setting.MAX_MESSAGES), limit(rules, Setting.MAX_SIZE)) < Long.MAX_VALUE;
    }

    /**
     * Says whether the queue may grow by this much now. If not, the sender is to wait.
     *
     * @param mayPass whether it need not let others go first: it has had its turn in some line, or holds room here
     * @throws Refused if the policy rejects it, or if it could never fit
     */
    public boolean admits(long messages, long bytes, boolean mayPass) {
        if (messages > maxMessages || bytes > maxBytes) {
            throw new Refused(
                    Refusal.Reason.LIMIT, "this would not fit even if " + queue.queue() + " were empty: " + limits());
        }
        Backlog backlog = queue.backlog();
        boolean fits = (messages <= 0 || backlog.size() + messages <= maxMessages)
                && (bytes <= 0 || backlog.bytes() + bytes <= maxBytes);
        return switch (whenFull) {
            case DROP_OLDEST -> true;
            case BLOCK -> fits && (mayPass || !hasWaiters());
            case REJECT -> {
                if (!fits) {
                    throw new Refused(Refusal.Reason.LIMIT, queue.queue() + " is full: " + limits());
                }
                yield true;
            }
        };
    }

    @Override
    public @Nullable Address deletedQueue() {
        return queue.isDeleted() ? queue.queue() : null;
    }

    void arrived() {
        mayDrop = whenFull == Setting.WhenFull.DROP_OLDEST;
    }

    /** Discards the oldest waiting messages until the rest fit. Only a new message does that, never one that returns. */
    void dropExcess() {
        Backlog backlog = queue.backlog();
        while (mayDrop && backlog.waiting() > 0 && (backlog.size() > maxMessages || backlog.bytes() > maxBytes)) {
            queue.fates.discard(requireNonNull(backlog.leastWorthKeeping(lane -> true)));
            queue.facilities.storage().trimMemory();
        }
        mayDrop = false;
    }

    private String limits() {
        return "it holds at most "
                + (maxMessages == Long.MAX_VALUE ? "" : maxMessages + " messages (max_messages)")
                + (maxMessages == Long.MAX_VALUE || maxBytes == Long.MAX_VALUE ? "" : " and ")
                + (maxBytes == Long.MAX_VALUE ? "" : maxBytes + " bytes (max_size)");
    }

    private static long limit(Rules rules, Setting<Long> setting) {
        return rules.get(setting) == Setting.UNLIMITED ? Long.MAX_VALUE : rules.get(setting);
    }
}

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
    private Limits limits;
    private boolean mayDrop;

    /** What a policy says of a queue's size. */
    public record Limits(long maxMessages, long maxBytes, Setting.WhenFull whenFull) {
        public static final Limits NONE = new Limits(Long.MAX_VALUE, Long.MAX_VALUE, Setting.WhenFull.BLOCK);

        public static Limits of(Rules rules) {
            return new Limits(
                    limit(rules, Setting.MAX_MESSAGES), limit(rules, Setting.MAX_SIZE), rules.get(Setting.WHEN_FULL));
        }

        public boolean fit(Backlog backlog, long messages, long bytes) {
            return (messages <= 0 || backlog.size() + messages <= maxMessages)
                    && (bytes <= 0 || backlog.bytes() + bytes <= maxBytes);
        }

        /** Throws {@link Refused} for what an empty queue would have no room for. */
        public void requireCouldFit(@Nullable Address queue, long messages, long bytes) {
            if (messages > maxMessages || bytes > maxBytes) {
                throw new Refused(Refusal.Reason.LIMIT, "this would not fit even if " + queue + " were empty: " + this);
            }
        }

        public Refused full(@Nullable Address queue) {
            return new Refused(Refusal.Reason.LIMIT, queue + " is full: " + this);
        }

        @Override
        public String toString() {
            return "it holds at most "
                    + (maxMessages == Long.MAX_VALUE ? "" : maxMessages + " messages (max_messages)")
                    + (maxMessages == Long.MAX_VALUE || maxBytes == Long.MAX_VALUE ? "" : " and ")
                    + (maxBytes == Long.MAX_VALUE ? "" : maxBytes + " bytes (max_size)");
        }
    }

    Capacity(Feed queue) {
        super(queue.facilities.agenda());
        this.queue = queue;
        limits = Limits.of(queue.rules());
    }

    void readLimits() {
        limits = Limits.of(queue.rules());
    }

    public static boolean isLimited(Rules rules) {
        return Math.min(limit(rules, Setting.MAX_MESSAGES), limit(rules, Setting.MAX_SIZE)) < Long.MAX_VALUE;
    }

    /**
     * Says whether the queue may grow by this much now. If not, the sender is to wait.
     *
     * @param mayPass whether it need not let others go first: it has had its turn in some line, or holds room here
     * @throws Refused if the policy rejects it, or if it could never fit
     */
    public boolean admits(long messages, long bytes, boolean mayPass) {
        limits.requireCouldFit(queue.queue(), messages, bytes);
        boolean fits = limits.fit(queue.backlog(), messages, bytes);
        return switch (limits.whenFull) {
            case DROP_OLDEST -> true;
            case BLOCK -> fits && (mayPass || !hasWaiters());
            case REJECT -> {
                if (!fits) {
                    throw limits.full(queue.queue());
                }
                yield true;
            }
        };
    }

    /** For a message that has been acknowledged, and so can only be put off. An empty queue takes one of any size. */
    public boolean hasRoomFor(long bytes) {
        return limits.whenFull == Setting.WhenFull.DROP_OLDEST
                || queue.backlog().size() == 0
                || limits.fit(queue.backlog(), 1, bytes);
    }

    @Override
    public @Nullable Address deletedQueue() {
        return queue.isDeleted() ? queue.queue() : null;
    }

    void arrived() {
        mayDrop = limits.whenFull == Setting.WhenFull.DROP_OLDEST;
    }

    /** Discards the oldest waiting messages until the rest fit. Only a new message does that, never one that returns. */
    void dropExcess() {
        Backlog backlog = queue.backlog();
        while (mayDrop
                && backlog.waiting() > 0
                && (backlog.size() > limits.maxMessages || backlog.bytes() > limits.maxBytes)) {
            queue.fates.discard(requireNonNull(backlog.leastWorthKeeping(lane -> true)));
            queue.facilities.storage().trimMemory();
        }
        mayDrop = false;
    }

    private static long limit(Rules rules, Setting<Long> setting) {
        return rules.get(setting) == Setting.UNLIMITED ? Long.MAX_VALUE : rules.get(setting);
    }
}

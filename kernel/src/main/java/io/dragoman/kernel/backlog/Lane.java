package io.dragoman.kernel.backlog;

import io.dragoman.api.message.Message;

/**
 * Which {@link Line} of its backlog an entry stands in, as one stored number. Entries are served by rank and then oldest
 * first, whatever their lines; the other parts let eviction find its victim without a search.
 *
 * <pre>
 * bits 0-3  priority      with the importance, makes the rank
 * bits 4-5  importance    the topic's, from 0 to 2
 * bits 6-9  tier          of equally important entries, the lower tier is evicted first
 * bits 10-  share         entries with the same share count towards the same limit
 * </pre>
 *
 * Each part is stored so that its usual value is zero.
 */
public final class Lane {
    public static final int PLAIN = 0;
    public static final int IMPORTANCES = 3;
    public static final int NORMAL_IMPORTANCE = 1;
    public static final int MAX_SHARE = (1 << 20) - 1;

    private Lane() {}

    public static int ofPriority(int priority) {
        return priority ^ Message.DEFAULT_PRIORITY;
    }

    public static int priority(int lane) {
        return (lane & 15) ^ Message.DEFAULT_PRIORITY;
    }

    public static int of(int importance, int share) {
        return (importance ^ NORMAL_IMPORTANCE) << 4 | share << 10;
    }

    /** The lane, which has the usual tier, with another. */
    public static int withTier(int lane, int tier) {
        return lane | (tier ^ Message.DEFAULT_PRIORITY) << 6;
    }

    public static int importance(int lane) {
        return (lane >> 4 & 3) ^ NORMAL_IMPORTANCE;
    }

    public static int share(int lane) {
        return lane >> 10;
    }

    /** The higher is served first. */
    public static int rank(int lane) {
        return importance(lane) << 4 | ((lane & 15) ^ Message.DEFAULT_PRIORITY);
    }

    /** The lower is evicted first. */
    static int worth(int lane) {
        return importance(lane) << 4 | ((lane >> 6 & 15) ^ Message.DEFAULT_PRIORITY);
    }
}

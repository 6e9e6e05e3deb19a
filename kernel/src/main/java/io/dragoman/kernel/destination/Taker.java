package io.dragoman.kernel.destination;

import io.dragoman.api.message.Message;
import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.selector.Selector;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A consumer, as its {@link Feed} sees it. */
public abstract class Taker {
    private static final int MAX_REMEMBERED = 16_384;
    private static final int NEVER_AGAIN = -1;

    // Owned by the feed's dispatcher.
    Dispatcher.@Nullable Reader reader;
    boolean inRotation;
    boolean draining;

    private final Feed feed;
    private final @Nullable Selector selector;
    private final boolean browses;

    // For each message lately sent back: how often it was released, or that it is not to come here again.
    private @Nullable Map<Long, Integer> returned;

    protected Taker(Feed feed, @Nullable Selector selector, boolean browses) {
        this.feed = feed;
        this.selector = selector;
        this.browses = browses;
    }

    public final Feed feed() {
        return feed;
    }

    /** Whether it is shown messages, which stay for others. */
    public final boolean browses() {
        return browses;
    }

    /** Whether it can take a message now. After saying no it is left alone until {@link Feed#wake}. */
    protected abstract boolean hasRoom();

    /** How much to read from the disk for it at a time. */
    protected abstract int readAheadBytes();

    /** Takes one message, whose entry must be settled in time. A browser must not keep the entry. */
    protected abstract void take(Entry entry, Message message);

    /** It asked to drain, and there is nothing for it now. */
    protected void drained() {}

    /** The feed is gone, and with it every entry that this had taken. */
    protected abstract void ended(Refusal why);

    final boolean isChoosy() {
        return selector != null || browses;
    }

    final boolean wants(Entry entry, Message message) {
        return (selector == null || selector.matches(message))
                && (returned == null || returned.getOrDefault(entry.id(), 0) != NEVER_AGAIN);
    }

    final void refuse(Entry entry) {
        remember(entry).put(entry.id(), NEVER_AGAIN);
    }

    /** Counts a release, and returns how often this consumer has now released that message. */
    final int countRelease(Entry entry) {
        return remember(entry).merge(entry.id(), 1, Integer::sum);
    }

    private Map<Long, Integer> remember(Entry entry) {
        if (returned == null) {
            returned = new LinkedHashMap<>();
        }
        if (returned.size() >= MAX_REMEMBERED && !returned.containsKey(entry.id())) {
            returned.remove(returned.keySet().iterator().next());
        }
        return returned;
    }
}

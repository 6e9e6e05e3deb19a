package io.dragoman.kernel.feed;

import io.dragoman.api.message.Message;
import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.advanced.BridgeEnd;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.bridge.Demand;
import io.dragoman.kernel.selector.Selector;
import io.dragoman.kernel.trace.Party;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A consumer, as its {@link Feed} sees it. */
public abstract class Taker {
    private static final int MAX_REMEMBERED = 16_384;

    // Owned by the feed's dispatcher.
    Dispatcher.@Nullable Reader reader;
    boolean inRotation;
    boolean draining;
    boolean resting;
    boolean opensGroup;
    long turn;

    final int priority;
    final boolean exclusive;
    final int pendingLimit;
    final long demand;
    final Party party;

    private final Feed feed;
    private final @Nullable Selector selector;
    private final boolean browses;

    // The ids of messages that are not to come here again, and how often each was released since the last progress.
    private @Nullable Map<Long, Boolean> refused;
    private @Nullable Map<Long, Integer> releases;

    /** One that takes everything, on the usual terms; or with a {@link Demand}, a bridge that is served last. */
    protected Taker(Feed feed, Party party, long demand) {
        this.demand = demand;
        this.party = party;
        this.feed = feed;
        selector = null;
        browses = false;
        priority = isOnDemand() ? Integer.MIN_VALUE : 0;
        exclusive = false;
        pendingLimit = ConsumerOptions.NO_LIMIT;
    }

    /** A queue's taker applies the selector. A subscription has applied it on the way in. */
    protected Taker(Feed feed, Party party, ConsumerOptions options, @Nullable Selector selector) {
        this.party = party;
        this.feed = feed;
        this.selector = feed.isQueue() ? selector : null;
        browses = options.browse() && feed.isQueue();
        demand = BridgeEnd.ALWAYS;
        priority = options.priority();
        exclusive = options.exclusive();
        pendingLimit = options.pendingLimit();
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

    /** The same for one message in particular, which may be large. */
    protected abstract boolean hasRoomFor(Message message);

    /** The most credit that it has had at once. */
    protected abstract int prefetch();

    /** The credit that it has left. */
    protected abstract long credit();

    /** Whether others may read the same feed, so that groups matter. */
    protected boolean competes() {
        return !browses;
    }

    /** Ends its connection. */
    protected abstract void expel(Refusal why);

    /** During {@link #take}: whether the message's group has just been given to this taker. */
    public final boolean opensGroup(Entry entry) {
        return opensGroup && entry.group != null;
    }

    /** How much to read from the disk for it at a time. */
    protected abstract int readAheadBytes();

    /** Takes one message, whose entry must be settled in time. A browser must not keep the entry. */
    protected abstract void take(Entry entry, Message message);

    /** It asked to drain, and there is nothing for it now. */
    protected void drained() {}

    /** The feed is gone, and with it every entry that this had taken. */
    protected abstract void ended(Refusal why);

    /** The demand that it stands for, on the kernel with this name. */
    public final long demandAt(long site) {
        return isOnDemand() ? demand : Demand.ofConsumer(site, selector != null);
    }

    /** Whether it is neither a browser nor a bridge that follows demand. */
    public final boolean consumesHere() {
        return !isOnDemand() && !browses;
    }

    final boolean isOnDemand() {
        return demand != BridgeEnd.ALWAYS;
    }

    final boolean isChoosy() {
        return selector != null || browses || isOnDemand();
    }

    final boolean wants(Entry entry, Message message) {
        return (selector == null || selector.matches(message))
                && (refused == null || !refused.containsKey(entry.id()))
                && (!isOnDemand() || Crossings.allow(this, feed.takers(), entry, message));
    }

    final void refuse(Entry entry) {
        refused = withRoom(refused);
        refused.put(entry.id(), true);
    }

    /** Counts a release, and returns how often it has released that message without settling any in another way. */
    final int countRelease(Entry entry) {
        releases = withRoom(releases);
        return releases.merge(entry.id(), 1, Integer::sum);
    }

    final void madeProgress() {
        releases = null;
    }

    private static <V> Map<Long, V> withRoom(@Nullable Map<Long, V> oldestFirst) {
        if (oldestFirst == null) {
            return new LinkedHashMap<>();
        }
        if (oldestFirst.size() > MAX_REMEMBERED) {
            oldestFirst.remove(oldestFirst.keySet().iterator().next());
        }
        return oldestFirst;
    }
}

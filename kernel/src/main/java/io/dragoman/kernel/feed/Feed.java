package io.dragoman.kernel.feed;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.backlog.Backlog;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.backlog.Lane;
import io.dragoman.kernel.backlog.Marks;
import io.dragoman.kernel.backlog.Parcel;
import io.dragoman.kernel.limit.Budget;
import io.dragoman.kernel.limit.Refused;
import io.dragoman.kernel.policy.Rules;
import io.dragoman.kernel.policy.Setting;
import io.dragoman.kernel.selector.Selector;
import io.dragoman.kernel.time.Timers;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A backlog with consumers. A queue, a durable subscription, a shared group and a plain subscriber's buffer are each one
 * of these. It takes messages in; its {@link Dispatcher} hands them out, and its {@link Fates} end them.
 */
public final class Feed {
    // A backlog this short is keeping up, and is not the reason why all of them together are too long.
    private static final int SHORT_BACKLOG = 1024;
    private static final int TINY_BACKLOG = 16;

    final Facilities facilities;
    final Aftermath aftermath;
    final Dispatcher dispatcher;
    final Fates fates;

    private final long number;
    private final String name;
    private final @Nullable Address queue;

    private final Backlog backlog;
    private final Counters counters = new Counters();
    private final @Nullable Shedder shedder;
    private Rules rules;
    private @Nullable Capacity capacity;
    private @Nullable Expirer expirer;
    private @Nullable Delays delays;
    private @Nullable Selector filter;
    private @Nullable Runnable whenEmptied;
    private boolean hasSoleCopies;
    private boolean passesOn = true;
    private boolean deleted;
    private long lastOfferedId;

    /**
     * Makes a queue, or without an address a subscription.
     *
     * @param rules for a subscription, those that hold for all its topics
     */
    public Feed(
            String name,
            @Nullable Address queue,
            Rules rules,
            Backlog backlog,
            Facilities facilities,
            Aftermath aftermath) {
        number = facilities.storage().nextId();
        this.name = name;
        this.queue = queue;
        this.rules = rules;
        this.backlog = backlog;
        this.facilities = facilities;
        this.aftermath = aftermath;
        backlog.belongTo(queue == null ? name : queue.toString());
        dispatcher = new Dispatcher(this);
        fates = new Fates(this);
        shedder = queue == null ? new Shedder(this) : null;
        capacity = queue != null && Capacity.isLimited(rules) ? new Capacity(this) : null;
        hasSoleCopies = queue == null && backlog.size() > 0;
        watchTimes(backlog.earliestExpiry(), backlog.earliestEndOfDelay());
    }

    /** No other feed has it. It changes at a restart. */
    public long number() {
        return number;
    }

    public String name() {
        return name;
    }

    /** Null for a subscription. */
    public @Nullable Address queue() {
        return queue;
    }

    public boolean isQueue() {
        return queue != null;
    }

    public boolean isDeleted() {
        return deleted;
    }

    public Rules rules() {
        return rules;
    }

    public Backlog backlog() {
        return backlog;
    }

    public Counters counters() {
        return counters;
    }

    public Fates fates() {
        return fates;
    }

    /** Null unless it is a queue with a limit. */
    public @Nullable Capacity capacity() {
        return capacity;
    }

    /** Oldest first. Borrowed. */
    public List<Taker> takers() {
        return dispatcher.takers();
    }

    public int takerCount() {
        return dispatcher.takers().size();
    }

    /** Whether it is a subscription whose consumers have been behind for a while. */
    public boolean isSlow() {
        return shedder != null && shedder.isSlow();
    }

    /** Whether more wait than consumers that keep up would leave. */
    public boolean isBehind() {
        return backlog.waiting() > TINY_BACKLOG;
    }

    public boolean isPaused() {
        return dispatcher.rotation.paused;
    }

    /** While it is paused, only browsers are served. */
    public void pause(boolean paused) {
        dispatcher.rotation.paused = paused;
        dispatcher.schedule();
    }

    /** Takes up the rules of a new configuration. Senders that wait for room try again, for routes may have changed. */
    public void follow(Rules newRules) {
        rules = newRules;
        dispatcher.rotation.follow(rules);
        if (capacity != null) {
            capacity.readLimits();
            capacity.roomMayBeFree();
        }
        boolean limited = queue != null && Capacity.isLimited(rules);
        if (limited != (capacity != null)) {
            capacity = limited ? new Capacity(this) : null;
        }
        if (takerCount() > 0) {
            dispatcher.schedule();
        }
    }

    /** A subscription's limits are those of its next messages, as after a restart. */
    public void forgetLimits() {
        if (shedder != null) {
            shedder.forgetLimits();
        }
    }

    /** Sets the selector that {@link Entry#UNFILTERED} entries must pass. */
    public void filterWith(@Nullable Selector selector) {
        filter = selector;
    }

    /** Runs the task, in the middle of a removal, whenever the last entry goes. */
    public void whenEmptied(Runnable task) {
        whenEmptied = task;
    }

    /** The taker is served once it is woken. */
    public void attach(Taker taker) {
        dispatcher.attach(taker);
        takersChanged();
    }

    /** What the taker has taken can still be settled. */
    public void detach(Taker taker) {
        if (shedder != null) {
            shedder.notePrefetch();
        }
        dispatcher.detach(taker);
        takersChanged();
    }

    /** The taker may have room. It is served before the turn ends. */
    public void wake(Taker taker) {
        dispatcher.wake(taker);
    }

    /** Like {@link #wake}, but serves it before returning. Call it only from a job of the agenda. */
    public void serveNow(Taker taker) {
        dispatcher.serveNow(taker);
    }

    /** While a taker drains, it is told when there is nothing for it. */
    public void setDraining(Taker taker, boolean draining) {
        dispatcher.setDraining(taker, draining);
    }

    /** Refuses while this is one of the long backlogs that fill the broker. */
    public void requireRoom() {
        if (isCrowding(100)) {
            throw new Refused(
                    Refusal.Reason.LIMIT,
                    "the broker holds as many messages as its heap allows, and " + name + " has " + backlog.size()
                            + " of them");
        }
    }

    /** Says whether this is the first offer of the message: one that matches twice is added once. */
    public boolean isFirstOffer(long id) {
        boolean first = id != lastOfferedId;
        lastOfferedId = id;
        return first;
    }

    /** Adds a message, under the rules of its address. */
    public void add(long id, Parcel parcel, Rules addressRules, int flags, Marks marks) {
        // Only a queue reorders by priority: a subscriber expects a topic's messages as they were sent.
        added(
                shedder == null
                        ? backlog.add(
                                id, parcel, Lane.ofPriority(parcel.message().priority()), flags, marks)
                        : shedder.add(id, parcel, addressRules, flags, marks));
    }

    /** Adds a message from before this subscription began. No pending limit applies to it. */
    public void addEarlier(Entry source, Rules topicRules, int flags) {
        int lane = Lane.of(topicRules.get(Setting.PRIORITY).level(), Shedder.EARLIER_SHARE);
        int unfiltered = filter == null ? 0 : Entry.UNFILTERED;
        added(backlog.addCopy(
                facilities.storage().nextId(),
                source,
                lane,
                flags | unfiltered,
                source.marks().withLabel((flags & Entry.REPLAYED) == 0 ? 0 : source.id())));
    }

    /** Deleting it is to pass no message on to another subscription. */
    public void keepSoleCopies() {
        passesOn = false;
    }

    /** It will have no more takers, so what waits for any one subscription goes to another. */
    public void passOnWaiting() {
        if (hasSoleCopies) {
            fates.removeSoleCopies(true, Entry::isWaiting);
        }
    }

    /** Removes all that waits in a queue, with one record, and returns how many that was. What consumers hold stays. */
    public long purge() {
        long purged = backlog.purge();
        dispatcher.purged();
        if (capacity != null) {
            capacity.roomMayBeFree();
        }
        return purged;
    }

    /** Drops the messages and ends the takers. */
    public void delete(Refusal why) {
        deleted = true;
        aftermath.deleted(this);
        List<Taker> attached = List.copyOf(dispatcher.takers());
        attached.forEach(this::detach);
        if (hasSoleCopies) {
            fates.removeSoleCopies(passesOn, entry -> true);
            aftermath.ended();
        }
        fates.deleted();
        backlog.delete();
        dispatcher.deleted();
        if (expirer != null) {
            expirer.stop();
        }
        if (delays != null) {
            delays.stop();
        }
        if (shedder != null) {
            shedder.deleted();
        }
        if (capacity != null) {
            capacity.roomMayBeFree();
        }
        attached.forEach(taker -> taker.ended(why));
    }

    boolean admits(Message message) {
        return filter == null || filter.matches(message);
    }

    boolean isLong() {
        return backlog.size() > SHORT_BACKLOG;
    }

    /** Whether the pool is this full, and this backlog is long enough to be one of the reasons. */
    boolean isCrowding(int percent) {
        Budget budget = facilities.budget();
        return backlog.size() > TINY_BACKLOG && budget.isFilledTo(isLong() ? percent : percent + 20);
    }

    /**
     * Enforces the limits, once the takers have had their chance.
     *
     * @param keepingUp whether one of them has room left that nothing could fill
     */
    void dispatched(boolean keepingUp) {
        if (shedder != null) {
            shedder.shed(keepingUp);
        } else if (capacity != null) {
            capacity.dropExcess();
        }
    }

    void remove(Entry entry) {
        backlog.remove(entry);
        if (entry.notBefore() != 0) {
            dispatcher.endPause(entry);
        }
        if (capacity != null) {
            capacity.roomMayBeFree();
        }
        if (whenEmptied != null && backlog.size() == 0) {
            whenEmptied.run();
        }
    }

    void putBack(Entry entry) {
        backlog.putBack(entry);
        watchTimes(entry.expiresAt(), entry.notBefore());
        dispatcher.returned(entry);
    }

    private void takersChanged() {
        if (shedder != null) {
            shedder.takersChanged();
        } else {
            aftermath.takersChanged(this);
        }
    }

    private void added(Entry entry) {
        fates.entered(entry);
        if (capacity != null) {
            capacity.arrived();
        }
        hasSoleCopies |= entry.has(Entry.SOLE_COPY);
        watchTimes(entry.expiresAt(), entry.notBefore());
        dispatcher.schedule();
    }

    private void watchTimes(long expiresAt, long notBefore) {
        if (expiresAt != 0 && expiresAt != Timers.NEVER) {
            if (expirer == null) {
                expirer = new Expirer(this, facilities);
            }
            expirer.watch(expiresAt);
        }
        if (notBefore != 0 && notBefore != Timers.NEVER) {
            if (delays == null) {
                delays = new Delays(backlog, dispatcher, facilities.timers());
            }
            delays.watch(notBefore);
        }
    }
}

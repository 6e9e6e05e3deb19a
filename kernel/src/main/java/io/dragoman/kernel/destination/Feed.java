package io.dragoman.kernel.destination;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Settlement;
import io.dragoman.kernel.backlog.Backlog;
import io.dragoman.kernel.backlog.Cursor;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.backlog.Parcel;
import io.dragoman.kernel.time.Timers;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A backlog with consumers. A queue, a durable subscription, a shared group and a plain subscriber's buffer are each one
 * of these; this class decides what becomes of a message from its arrival to its settlement.
 */
public final class Feed {
    /** The most that a subscription which is not durable keeps on disk. Past it the oldest messages are discarded. */
    static final long SPOOL_LIMIT_BYTES = 1L << 30;

    // A backlog this short is keeping up, and is not the reason why all of them together are too long.
    private static final int SHORT_BACKLOG = 1024;

    private static final int PROMPT_RELEASES = 3;
    private static final long MAX_PAUSE_MILLIS = 1000;

    private final String name;
    private final @Nullable Address queue;
    private final Backlog backlog;
    private final Facilities facilities;
    private final DeadLetters deadLetters;
    private final Dispatcher dispatcher;
    private final List<Taker> takers = new ArrayList<>(1);
    private final Counters counters = new Counters();
    private @Nullable Expirer expirer;
    private @Nullable Delays delays;
    private @Nullable Runnable whenSettled;
    private long lastOfferedId;

    Feed(String name, @Nullable Address queue, Backlog backlog, Facilities facilities, DeadLetters deadLetters) {
        this.name = name;
        this.queue = queue;
        this.backlog = backlog;
        this.facilities = facilities;
        this.deadLetters = deadLetters;
        dispatcher = new Dispatcher(this, backlog, facilities);
        watchExpiry(backlog.earliestExpiry());
        watchDelay(backlog.earliestEndOfDelay());
    }

    public String name() {
        return name;
    }

    public boolean isQueue() {
        return queue != null;
    }

    public Backlog backlog() {
        return backlog;
    }

    public Counters counters() {
        return counters;
    }

    public int takerCount() {
        return takers.size();
    }

    /** The taker is served once it is woken. */
    public void attach(Taker taker) {
        takers.add(taker);
        dispatcher.attach(taker);
    }

    /** What the taker has taken can still be settled. */
    public void detach(Taker taker) {
        takers.remove(taker);
        dispatcher.detach(taker);
    }

    /** The taker may have room. It is served before the turn ends. */
    public void wake(Taker taker) {
        dispatcher.wake(taker);
    }

    /** Like {@link #wake}, but serves it before returning. Call it only from a job of the agenda. */
    public void serveNow(Taker taker) {
        dispatcher.wake(taker);
        dispatcher.run();
    }

    /** While a taker drains, it is told when there is nothing for it. */
    public void setDraining(Taker taker, boolean draining) {
        dispatcher.setDraining(taker, draining);
    }

    /** Takes the entries that sessions held when the broker stopped. */
    public List<Entry> takeHeld() {
        List<Entry> held = backlog.takeHeld();
        counters.inFlight += held.size();
        return held;
    }

    /** Carries out a consumer's own verdict on an entry that it took. */
    public void settle(Entry entry, Settlement settlement, Taker taker) {
        if (settlement.elsewhere()) {
            keepFrom(taker, entry);
        } else if (settlement.outcome() != Settlement.Outcome.RELEASE) {
            taker.madeProgress();
        } else {
            // It is the consumer that waits, and not the message, which must keep its place.
            int repeats = taker.countRelease(entry) - PROMPT_RELEASES;
            if (repeats > 0) {
                dispatcher.rest(taker, Math.min(5L << Math.min(repeats, 10), MAX_PAUSE_MILLIS));
            }
        }
        conclude(entry, settlement, taker);
    }

    /** Settles an entry whose consumer has gone. */
    public void abandon(Entry entry, Settlement settlement) {
        conclude(entry, settlement, null);
    }

    /** Refuses while this is one of the long backlogs that fill the broker. */
    public void requireRoom() {
        if (isCrowded()) {
            throw new Refused(
                    Refusal.Reason.LIMIT,
                    "the broker holds as many messages as its heap allows, and " + name + " has " + backlog.size()
                            + " of them");
        }
    }

    /** Runs the task once no entry is out with a consumer; at once if none is. */
    void whenSettled(Runnable task) {
        if (counters.inFlight == 0) {
            task.run();
        } else {
            whenSettled = task;
        }
    }

    /** Drops the messages and ends the takers. */
    public void delete(Refusal why) {
        List<Taker> attached = List.copyOf(takers);
        attached.forEach(this::detach);
        backlog.delete();
        if (expirer != null) {
            expirer.stop();
        }
        if (delays != null) {
            delays.stop();
        }
        attached.forEach(taker -> taker.ended(why));
    }

    /** Says whether this is the first offer of the message: one that matches twice is added once. */
    boolean isFirstOffer(long id) {
        boolean first = id != lastOfferedId;
        lastOfferedId = id;
        return first;
    }

    void add(long id, Parcel parcel, int flags) {
        // Only a queue reorders by priority: a subscriber expects a topic's messages as they were sent.
        added(backlog.add(id, parcel, isQueue() ? parcel.message().priority() : Message.DEFAULT_PRIORITY, flags));
    }

    void addCopy(Entry source, int flags) {
        added(backlog.addCopy(facilities.storage().nextId(), source, flags));
    }

    void handOut(Entry entry, Message message, Taker taker) {
        if (!taker.browses()) {
            backlog.take(entry);
            counters.inFlight++;
        }
        taker.take(entry, message);
    }

    void expire(Entry entry, Message message) {
        counters.expired++;
        backlog.remove(entry);
        if (isQueue() && message.persistent() && !deadLetters.isLastResort(queue)) {
            deadLetters.send(message, "expired");
        }
    }

    /** Dead-letters an entry, of a message sent to this address, if it has failed too often. */
    boolean giveUpIfExhausted(Entry entry, Address address) {
        if (entry.failures() < deadLetters.maxDeliveries(address) || deadLetters.isLastResort(queue)) {
            return false;
        }
        giveUp(entry, "delivery failed " + entry.failures() + " times", null);
        return true;
    }

    private void added(Entry entry) {
        counters.enqueued++;
        watchExpiry(entry.expiresAt());
        watchDelay(entry.notBefore());
        dispatcher.schedule();
        if (isQueue() || entry.has(Entry.DURABLE)) {
            return;
        }
        if (isCrowded()) {
            discard(entry);
        } else if (backlog.bytesOnDisk() > SPOOL_LIMIT_BYTES && !backlog.isDurable()) {
            discardOldest();
        }
    }

    private boolean isCrowded() {
        return backlog.size() > SHORT_BACKLOG && facilities.storage().isFull();
    }

    private void discardOldest() {
        Cursor cursor = new Cursor(backlog);
        for (Entry oldest = cursor.peek();
                oldest != null && backlog.bytesOnDisk() > SPOOL_LIMIT_BYTES;
                oldest = cursor.peek()) {
            discard(oldest);
        }
    }

    private void conclude(Entry entry, Settlement settlement, @Nullable Taker taker) {
        if (entry.isGone()) {
            return;
        }
        counters.inFlight--;
        switch (settlement.outcome()) {
            case ACCEPT -> {
                counters.acknowledged++;
                backlog.remove(entry);
            }
            case RELEASE -> release(entry);
            case FAIL -> fail(entry);
            case REJECT, EXPIRE -> giveUp(entry, settlement.reason(), taker);
            case UNDELIVERABLE -> {
                if (isQueue()) {
                    giveUp(entry, settlement.reason(), taker);
                } else {
                    discard(entry);
                }
            }
        }
        if (whenSettled != null && counters.inFlight == 0) {
            Runnable task = whenSettled;
            whenSettled = null;
            task.run();
        }
    }

    private void release(Entry entry) {
        boolean wasHeld = entry.holder() != 0;
        entry.clearHolder();
        if (wasHeld) {
            backlog.save(entry);
        }
        putBack(entry);
    }

    private void fail(Entry entry) {
        entry.countFailure();
        entry.clearHolder();
        // A topic's policy follows from the message. If that is only on disk, dispatch decides once it has read it.
        Message message = entry.message();
        Address address = queue == null && message != null ? message.address() : queue;
        if (address != null && giveUpIfExhausted(entry, address)) {
            return;
        }
        backlog.save(entry);
        if (address != null && entry.failures() >= deadLetters.maxDeliveries(address)) {
            // It is in its own dead-letter queue, where it must not keep the others from being read.
            facilities.timers().after(MAX_PAUSE_MILLIS, () -> putBack(entry));
        } else {
            putBack(entry);
        }
    }

    private void giveUp(Entry entry, String reason, @Nullable Taker taker) {
        if (deadLetters.isLastResort(queue)) {
            // There is nowhere further to send it, so it stays for some other consumer.
            if (taker != null) {
                keepFrom(taker, entry);
            }
            release(entry);
            return;
        }
        deadLetters.take(entry, reason.isEmpty() ? "rejected" : reason);
        backlog.remove(entry);
    }

    private void keepFrom(Taker taker, Entry entry) {
        taker.refuse(entry);
        dispatcher.separate(taker);
    }

    private void discard(Entry entry) {
        counters.discarded++;
        backlog.remove(entry);
    }

    private void putBack(Entry entry) {
        if (!entry.isGone()) {
            backlog.putBack(entry);
            watchExpiry(entry.expiresAt());
            dispatcher.returned(entry);
        }
    }

    private void watchExpiry(long expiresAt) {
        if (expiresAt != 0 && expiresAt != Timers.NEVER) {
            if (expirer == null) {
                expirer = new Expirer(this, facilities);
            }
            expirer.watch(expiresAt);
        }
    }

    private void watchDelay(long notBefore) {
        if (notBefore != 0 && notBefore != Timers.NEVER) {
            if (delays == null) {
                delays = new Delays(backlog, dispatcher, facilities.timers());
            }
            delays.watch(notBefore);
        }
    }
}

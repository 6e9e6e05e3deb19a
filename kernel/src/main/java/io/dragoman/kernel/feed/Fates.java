package io.dragoman.kernel.feed;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Settlement;
import io.dragoman.kernel.backlog.Backlog;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.policy.Rules;
import io.dragoman.kernel.policy.Setting;
import io.dragoman.kernel.time.Timers;
import io.dragoman.kernel.trace.Station;
import io.dragoman.kernel.trace.TraceEvent.Step;
import io.dragoman.kernel.trace.Tracer;
import io.dragoman.kernel.trace.Traffic;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Decides what becomes of one feed's entries from when they are handed out, and counts each that leaves. */
public final class Fates {
    /** The memory that one delivery takes until it is settled. */
    public static final int UNSETTLED_BYTES = 256;

    private static final int PROMPT_RELEASES = 3;
    private static final long MAX_PAUSE_MILLIS = 1000;

    private final Feed feed;
    private final Traffic traffic;
    private final Tracer tracer;
    private @Nullable Station station;
    private @Nullable Address latestTopic;
    private @Nullable Runnable whenSettled;

    Fates(Feed feed) {
        this.feed = feed;
        traffic = feed.facilities.traffic();
        tracer = feed.facilities.tracer();
    }

    /** Takes the entries that someone held when the broker stopped. */
    public List<Entry> takeHeld() {
        List<Entry> held = feed.backlog().takeHeld();
        countInFlight(held.size());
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
                feed.dispatcher.rest(taker, Math.min(5L << Math.min(repeats, 10), MAX_PAUSE_MILLIS));
            }
        }
        conclude(entry, settlement, taker);
    }

    /** Settles an entry whose consumer has gone. */
    public void abandon(Entry entry, Settlement settlement) {
        conclude(entry, settlement, null);
    }

    /** Gives up an entry that was taken for a subscription which has ended since. */
    public void disown(Entry entry) {
        if (entry.has(Entry.SOLE_COPY)) {
            comeBack(entry);
            dismiss(entry);
        } else {
            abandon(entry, Settlement.undeliverable("unsubscribed"));
        }
    }

    /** Runs the task once no entry is out with a consumer; at once if none is. */
    public void whenSettled(Runnable task) {
        if (feed.counters().inFlight == 0) {
            task.run();
        } else {
            whenSettled = task;
        }
    }

    /** Removes an entry that waits, and that an operator has sent elsewhere in this step. */
    public void moved(Entry entry) {
        trace(entry, Step.SETTLED, "moved by an operator from its place");
        feed.remove(entry);
    }

    void entered(Entry entry) {
        feed.counters().enqueued++;
        traffic.enqueued++;
        trace(entry, Step.QUEUED, "waiting");
    }

    void handOut(Entry entry, Message message, Taker taker) {
        if (!taker.browses()) {
            feed.backlog().take(entry);
            entry.address = feed.isQueue() ? null : message.address();
            countInFlight(1);
            stationOf(message.address()).countDelivered(taker.party);
            if (tracer.isOn()) {
                FeedTrace.delivered(feed, entry, message, taker);
            }
        }
        taker.take(entry, message);
    }

    void expire(Entry entry, Message message) {
        feed.counters().expired++;
        traffic.expired++;
        trace(entry, Step.EXPIRED, "its time ran out");
        feed.remove(entry);
        feed.aftermath.expired(message, feed.isQueue() && message.persistent() && !isLastResort());
    }

    void discard(Entry entry) {
        discard(entry, "dropped to keep within a limit");
    }

    /** Drops an entry that waits. Traces are told why. */
    public void discard(Entry entry, String why) {
        feed.counters().discarded++;
        traffic.discarded++;
        trace(entry, Step.DISCARDED, why);
        feed.aftermath.discarded(entry, isReported(entry));
        feed.remove(entry);
    }

    /** Removes an entry that was never this feed's to deliver. */
    void dismiss(Entry entry) {
        if (entry.has(Entry.SOLE_COPY)) {
            feed.aftermath.orphaned(entry);
        }
        feed.remove(entry);
    }

    /** Dead-letters an entry, of a message sent to this address, if it has failed too often. */
    boolean giveUpIfExhausted(Entry entry, @Nullable Address address) {
        if (entry.failures() < rulesAt(address).get(Setting.MAX_DELIVERIES) || isLastResort()) {
            return false;
        }
        giveUp(entry, "delivery failed " + entry.failures() + " times", null);
        return true;
    }

    /** The feed is to be deleted, which would not remove those that are stored as orphans. */
    void removeSoleCopies(boolean passOn, Predicate<Entry> which) {
        Backlog backlog = feed.backlog();
        LongStream.Builder places = LongStream.builder();
        backlog.inspect(entry -> {
            if (entry.has(Entry.SOLE_COPY) && which.test(entry)) {
                places.add(entry.lane()).add(entry.id());
            }
        });
        for (PrimitiveIterator.OfLong each = places.build().iterator(); each.hasNext(); ) {
            Entry entry = requireNonNull(backlog.find((int) each.nextLong(), each.nextLong()));
            if (passOn) {
                feed.aftermath.orphaned(entry);
            }
            backlog.remove(entry);
            feed.facilities.storage().trimMemory();
        }
    }

    void deleted() {
        countInFlight(-feed.counters().inFlight);
    }

    private void conclude(Entry entry, Settlement settlement, @Nullable Taker taker) {
        if (entry.isGone()) {
            return;
        }
        comeBack(entry);
        if (tracer.isOn()) {
            FeedTrace.settled(feed, entry, settlement, taker);
        }
        switch (settlement.outcome()) {
            case ACCEPT -> {
                feed.counters().acknowledged++;
                traffic.acknowledged++;
                feed.aftermath.accepted(entry, isReported(entry));
                feed.remove(entry);
            }
            case RELEASE -> release(entry);
            case FAIL -> fail(entry, settlement.attempts());
            case REJECT -> giveUp(entry, settlement.reason(), taker);
            case UNDELIVERABLE -> {
                if (feed.isQueue()) {
                    giveUp(entry, settlement.reason(), taker);
                } else {
                    discard(entry, "could not be delivered");
                }
            }
            case EXPIRE -> {
                entry.expireAt(feed.facilities.timers().now());
                saveAndPutBack(entry);
            }
        }
        if (whenSettled != null && feed.counters().inFlight == 0) {
            Runnable task = whenSettled;
            whenSettled = null;
            task.run();
        }
    }

    private Station stationOf(Address address) {
        // Most feeds see one address, and comparing with the last is quicker than looking at a name.
        if (station == null || !(feed.isQueue() || address.equals(latestTopic))) {
            station = station != null && station.covers(address) ? station : traffic.stationAt(address);
            latestTopic = address;
        }
        return station;
    }

    private void trace(Entry entry, Step step, String detail) {
        if (tracer.isOn()) {
            FeedTrace.tell(feed, entry, step, detail);
        }
    }

    private void comeBack(Entry entry) {
        countInFlight(-1);
        if (entry.group != null) {
            feed.dispatcher.leaveGroup(entry);
        }
    }

    private void release(Entry entry) {
        if (entry.holder() == 0) {
            feed.putBack(entry);
        } else {
            saveAndPutBack(entry);
        }
    }

    private void fail(Entry entry, int attempts) {
        entry.countFailures(attempts);
        // A subscription's recovered entry has no address yet. Dispatch decides once it has read the message.
        if ((feed.isQueue() || entry.address != null) && giveUpIfExhausted(entry, entry.address)) {
            return;
        }
        Rules rules = rulesAt(entry.address);
        long delayMillis = rules.redeliveryDelayMillis(entry.failures());
        if (isLastResort() && entry.failures() >= rules.get(Setting.MAX_DELIVERIES)) {
            // It has nowhere to go, and must not keep the others from being read.
            delayMillis = Math.max(delayMillis, MAX_PAUSE_MILLIS);
        }
        if (delayMillis > 0) {
            entry.delayUntil(Timers.plus(feed.facilities.timers().now(), delayMillis));
        }
        saveAndPutBack(entry);
    }

    private void saveAndPutBack(Entry entry) {
        entry.clearHolder();
        feed.backlog().save(entry);
        feed.putBack(entry);
    }

    private void giveUp(Entry entry, String reason, @Nullable Taker taker) {
        if (isLastResort()) {
            // There is nowhere further to send it, so it stays for some other consumer.
            if (taker != null) {
                keepFrom(taker, entry);
            }
            release(entry);
            return;
        }
        String why = reason.isEmpty() ? "rejected" : reason;
        trace(entry, Step.DEAD_LETTERED, why);
        feed.aftermath.deadLetter(entry, why);
        feed.remove(entry);
    }

    private void keepFrom(Taker taker, Entry entry) {
        taker.refuse(entry);
        feed.dispatcher.separate(taker);
    }

    private void countInFlight(long change) {
        feed.counters().inFlight += change;
        feed.facilities.unsettled().take(change * UNSETTLED_BYTES);
    }

    private boolean isReported(Entry entry) {
        return feed.isQueue() ? !feed.rules().get(Setting.EVENTS).isEmpty() : entry.has(Entry.REPORTED);
    }

    /** Whether this is a queue that is its own dead-letter queue. */
    private boolean isLastResort() {
        return feed.rules().get(Setting.DEAD_LETTER).equals(feed.queue());
    }

    private Rules rulesAt(@Nullable Address address) {
        return feed.isQueue() || address == null
                ? feed.rules()
                : feed.facilities.policies().at(address);
    }
}

package io.dragoman.kernel.session;

import io.dragoman.api.message.Message;
import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Settlement;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.feed.Feed;
import io.dragoman.kernel.feed.Taker;
import io.dragoman.kernel.selector.Selector;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The kernel's side of one consumer: its credit, what it has not settled, and a tap on each feed that it reads. */
final class ClientConsumer extends WaitingRoom {
    private final Client client;
    private final ConsumerProxy proxy;
    private final ConsumerOptions options;
    private final @Nullable Selector selector;
    private final Outbox outbox;
    private final boolean manyFeeds;
    private final Map<Feed, Tap> taps = new LinkedHashMap<>(2);
    private final ClaimList unsettled = new ClaimList();
    private long allowed;
    private long delivered;
    private int prefetch;
    private boolean throttled;
    private boolean closed;
    private @Nullable Reply drain;
    private int undrainedTaps;

    /** If it may have several feeds, they take turns at its credit. */
    ClientConsumer(
            Client client,
            ConsumerProxy proxy,
            ConsumerOptions options,
            @Nullable Selector selector,
            boolean manyFeeds) {
        super(client.facilities().agenda());
        this.client = client;
        this.proxy = proxy;
        this.options = options;
        this.selector = selector;
        this.manyFeeds = manyFeeds;
        outbox = client.outbox();
    }

    ConsumerOptions options() {
        return options;
    }

    /** Borrowed. */
    Set<Feed> feeds() {
        return taps.keySet();
    }

    /**
     * Starts reading a feed, unless it does.
     *
     * @param named whether the feed's deletion ends the consumer
     */
    void tap(Feed feed, boolean named) {
        if (!taps.containsKey(feed)) {
            Tap tap = new Tap(feed, named);
            taps.put(feed, tap);
            client.facilities().budget().charge(Tap.BYTES);
            feed.attach(tap);
            feed.wake(tap);
        }
    }

    void allow(long totalDeliveries) {
        finishDrain();
        allowed = totalDeliveries;
        prefetch = (int) Math.max(prefetch, Math.min(allowed - delivered, Integer.MAX_VALUE));
        wake();
    }

    void drain(Reply reply) {
        finishDrain();
        drain = reply;
        undrainedTaps = taps.size();
        if (delivered >= allowed || taps.isEmpty()) {
            withdrawCredit();
            return;
        }
        taps.forEach((feed, tap) -> {
            tap.undrained = true;
            feed.setDraining(tap, true);
            feed.wake(tap);
        });
    }

    /** Stops it. Deliveries past the last that its connection saw were never shown to the client, so are no attempt. */
    void close(Settlement settlement, long deliveriesSeen) {
        closed = true;
        finishDrain();
        taps.values().forEach(Tap::stop);
        for (Claim claim : unsettled.removeAll()) {
            claim.abandon(claim.sequence > deliveriesSeen ? Settlement.RELEASE : settlement);
        }
    }

    @Override
    boolean hasRoom() {
        throttled = !outbox.allowsUnsettled(unsettled.size());
        return delivered < allowed && !throttled;
    }

    private void wake() {
        if (manyFeeds) {
            roomMayBeFree();
        } else {
            taps.forEach(Feed::wake);
        }
    }

    private void withdrawCredit() {
        allowed = Math.min(allowed, delivered);
        finishDrain();
    }

    private void finishDrain() {
        if (drain != null) {
            taps.forEach((feed, tap) -> {
                tap.undrained = false;
                feed.setDraining(tap, false);
            });
            outbox.post(drain);
            drain = null;
        }
    }

    /** The consumer as one feed sees it. */
    final class Tap extends Taker implements Waiter {
        private static final int BYTES = 250;

        private final boolean named;
        private boolean undrained;

        private Tap(Feed feed, boolean named) {
            super(feed, outbox.party(), options, selector);
            this.named = named;
        }

        /** One of the consumer's deliveries has been settled, or given to a transaction. */
        void unlisted() {
            // One tap may have found room since another was throttled.
            if (throttled || hasWaiters()) {
                throttled = false;
                wake();
            }
        }

        /** Makes a delivery unsettled again, and says whether the consumer was still open for that. */
        boolean takeBack(Claim claim, Runnable onArrival) {
            if (!closed) {
                unsettled.add(claim);
                outbox.notice(onArrival);
            }
            return !closed;
        }

        @Override
        public void proceed() {
            feed().serveNow(this);
        }

        @Override
        public int importance() {
            return feed().backlog().importance();
        }

        @Override
        protected boolean hasRoom() {
            if (manyFeeds ? ClientConsumer.this.hasRoomFor(this) : ClientConsumer.this.hasRoom()) {
                return outbox.hasRoomFor(this);
            }
            // The client may settle nothing until its drain is answered.
            if (drain != null) {
                withdrawCredit();
            }
            return false;
        }

        @Override
        protected boolean hasRoomFor(Message message) {
            return outbox.admits(message, this);
        }

        @Override
        protected int prefetch() {
            return prefetch;
        }

        @Override
        protected long credit() {
            return allowed - delivered;
        }

        @Override
        protected boolean competes() {
            return feed().isQueue() ? !browses() : options.shared();
        }

        @Override
        protected int readAheadBytes() {
            return outbox.readAheadBytes();
        }

        @Override
        protected void take(Entry entry, Message message) {
            Claim claim = browses() ? null : new Claim(feed(), entry, this, message.assurance(), 0);
            if (claim != null) {
                unsettled.add(claim);
            }
            outbox.post(outbox.delivery(entry, message, claim).forConsumer(proxy, opensGroup(entry)));
            if (++delivered >= allowed) {
                finishDrain();
            }
        }

        @Override
        protected void drained() {
            if (undrained) {
                undrained = false;
                feed().setDraining(this, false);
                if (--undrainedTaps == 0) {
                    withdrawCredit();
                }
            }
        }

        @Override
        protected void expel(Refusal why) {
            client.end(why);
        }

        @Override
        protected void ended(Refusal why) {
            if (named) {
                client.consumers().end(proxy, why);
            } else if (!closed) {
                drained();
                stop();
                taps.remove(feed());
            }
        }

        private void stop() {
            client.facilities().budget().charge(-BYTES);
            leave(this);
            outbox.forget(this);
            feed().detach(this);
        }
    }
}

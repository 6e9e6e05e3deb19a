package io.dragoman.kernel.session;

import io.dragoman.api.message.Message;
import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Settlement;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.destination.Feed;
import io.dragoman.kernel.destination.Taker;
import io.dragoman.kernel.selector.Selector;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The kernel's side of one consumer: its credit, and what it has not settled. */
final class ClientConsumer extends Taker implements WaitingRoom.Waiter {
    private final ConsumerProxy proxy;
    private final ConsumerOptions options;
    private final Outbox outbox;
    private final Consumer<Refusal> whenFeedIsDeleted;
    private final ClaimList unsettled = new ClaimList();
    private long allowed;
    private long delivered;
    private @Nullable Reply drain;

    ClientConsumer(
            Feed feed,
            @Nullable Selector selector,
            ConsumerProxy proxy,
            ConsumerOptions options,
            Outbox outbox,
            Consumer<Refusal> whenFeedIsDeleted) {
        super(feed, selector, options.browse() && feed.isQueue());
        this.proxy = proxy;
        this.options = options;
        this.outbox = outbox;
        this.whenFeedIsDeleted = whenFeedIsDeleted;
    }

    ConsumerOptions options() {
        return options;
    }

    void allow(long totalDeliveries) {
        finishDrain();
        allowed = totalDeliveries;
        feed().wake(this);
    }

    void drain(Reply reply) {
        finishDrain();
        drain = reply;
        if (delivered < allowed) {
            feed().setDraining(this, true);
            feed().wake(this);
        } else {
            finishDrain();
        }
    }

    /** One of its deliveries has been settled. */
    void unlisted() {
        if (unsettled.size() == outbox.maxUnsettled() - 1) {
            feed().wake(this);
        }
    }

    /** Stops it. Deliveries past the last that its connection saw were never shown to the client, so are no attempt. */
    void close(Settlement settlement, long deliveriesSeen) {
        finishDrain();
        outbox.leave(this);
        feed().detach(this);
        for (Claim claim : unsettled.removeAll()) {
            claim.abandon(claim.sequence > deliveriesSeen ? Settlement.RELEASE : settlement);
        }
    }

    @Override
    public void proceed() {
        feed().serveNow(this);
    }

    @Override
    protected boolean hasRoom() {
        if (unsettled.size() < outbox.maxUnsettled()) {
            return delivered < allowed && outbox.hasRoomFor(this);
        }
        // The client may settle nothing until its drain is answered.
        if (drain != null) {
            drained();
        }
        return false;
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
        outbox.post(outbox.delivery(entry, message, claim).forConsumer(proxy));
        if (++delivered >= allowed) {
            finishDrain();
        }
    }

    @Override
    protected void drained() {
        allowed = delivered;
        finishDrain();
    }

    @Override
    protected void ended(Refusal why) {
        whenFeedIsDeleted.accept(why);
    }

    private void finishDrain() {
        if (drain != null) {
            feed().setDraining(this, false);
            outbox.post(drain);
            drain = null;
        }
    }
}

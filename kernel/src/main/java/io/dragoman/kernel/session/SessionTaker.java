package io.dragoman.kernel.session;

import io.dragoman.api.message.Message;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.Subscription;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.destination.Feed;
import io.dragoman.kernel.destination.Taker;
import java.util.List;

/** Reads one feed for a session's subscriptions, for as long as one connection lasts. */
final class SessionTaker extends Taker implements WaitingRoom.Waiter {
    private final SessionState session;
    private final Outbox outbox;

    SessionTaker(Feed feed, SessionState session, Outbox outbox) {
        super(feed, null, false);
        this.session = session;
        this.outbox = outbox;
    }

    void start() {
        feed().attach(this);
        feed().wake(this);
    }

    void stop() {
        session.window().leave(this);
        outbox.leave(this);
        feed().detach(this);
    }

    @Override
    public void proceed() {
        feed().serveNow(this);
    }

    @Override
    protected boolean hasRoom() {
        return session.window().hasRoomFor(this) && outbox.hasRoomFor(this);
    }

    @Override
    protected int readAheadBytes() {
        return outbox.readAheadBytes();
    }

    @Override
    protected void take(Entry entry, Message message) {
        List<Subscription> subscriptions = session.subscriptions().matching(feed(), entry, message);
        if (subscriptions.isEmpty()) {
            feed().abandon(entry, Settlement.undeliverable("unsubscribed"));
        } else {
            session.window().deliver(this, entry, message, subscriptions);
        }
    }

    @Override
    protected void ended(Refusal why) {
        stop();
    }
}

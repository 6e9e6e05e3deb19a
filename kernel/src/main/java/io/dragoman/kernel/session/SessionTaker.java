package io.dragoman.kernel.session;

import io.dragoman.api.message.Message;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.advanced.Subscription;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.feed.Feed;
import io.dragoman.kernel.feed.Taker;
import java.util.List;

/** Reads one feed for a session's subscriptions, for as long as one connection lasts. */
final class SessionTaker extends Taker implements WaitingRoom.Waiter {
    private final SessionState session;
    private final Outbox outbox;

    SessionTaker(Feed feed, SessionState session, Outbox outbox, long demand) {
        super(feed, outbox.party(), demand);
        this.session = session;
        this.outbox = outbox;
    }

    void start() {
        feed().attach(this);
        feed().wake(this);
    }

    void stop() {
        session.window().leave(this);
        outbox.forget(this);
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
    public int importance() {
        return feed().backlog().importance();
    }

    @Override
    protected boolean hasRoomFor(Message message) {
        return outbox.admits(message, this);
    }

    @Override
    protected int prefetch() {
        return session.window().size();
    }

    @Override
    protected long credit() {
        return session.window().freeTickets();
    }

    @Override
    protected boolean competes() {
        return !session.subscriptions().isInbox(feed());
    }

    @Override
    protected void expel(Refusal why) {
        Client client = session.client();
        if (client != null) {
            client.end(why);
        }
    }

    @Override
    protected int readAheadBytes() {
        return outbox.readAheadBytes();
    }

    @Override
    protected void take(Entry entry, Message message) {
        List<Subscription> subscriptions = session.subscriptions().matching(feed(), entry, message);
        if (subscriptions.isEmpty()) {
            feed().fates().disown(entry);
        } else {
            session.window().deliver(this, entry, message, subscriptions);
        }
    }

    @Override
    protected void ended(Refusal why) {
        stop();
    }
}

package io.dragoman.kernel.session;

import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Consumer;
import io.dragoman.api.session.Delivery;
import io.dragoman.api.session.Receiver;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Settlement;

/** A consumer as its plugin holds it. Confined to the connection's thread. */
final class ConsumerProxy implements Consumer {
    private final SessionProxy session;
    private final Receiver receiver;
    private boolean closed;

    ConsumerProxy(SessionProxy session, Receiver receiver) {
        this.session = session;
        this.receiver = receiver;
    }

    @Override
    public void allow(long totalDeliveries) {
        session.post(new Request.Allow(this, totalDeliveries));
    }

    @Override
    public void drain(Completion completion) {
        session.post(new Request.Drain(this, session.reply(completion)));
    }

    @Override
    public void close(Settlement unsettled, Completion completion) {
        closed = true;
        session.post(new Request.CloseConsumer(this, unsettled, session.deliveriesSeen(), session.reply(completion)));
    }

    boolean isOpen() {
        return !closed;
    }

    void deliver(Delivery delivery) {
        if (!closed) {
            receiver.deliver(delivery);
        }
    }

    void ended(Refusal why) {
        if (!closed) {
            closed = true;
            receiver.ended(why);
        }
    }
}

package io.dragoman.kernel.session;

import io.dragoman.api.message.Message;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Delivery;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.Transaction;

/** A transaction as its plugin holds it. Confined to the connection's thread. */
final class TransactionProxy implements Transaction {
    private final SessionProxy session;
    private boolean ended;

    TransactionProxy(SessionProxy session) {
        this.session = session;
    }

    @Override
    public void send(Message message, Completion completion) {
        post(new Request.TransactionSend(this, message, session.reply(completion, message.footprint())));
    }

    @Override
    public void settle(Delivery delivery, Settlement settlement) {
        Claim claim = ((DeliveryProxy) delivery).takeClaim();
        if (claim != null) {
            post(new Request.TransactionSettle(this, claim, settlement));
        }
    }

    @Override
    public void commit(Completion completion) {
        post(new Request.Commit(this, session.reply(completion)));
        ended = true;
    }

    @Override
    public void rollback(Completion completion) {
        post(new Request.Rollback(this, session.reply(completion)));
        ended = true;
    }

    private void post(Request request) {
        if (ended) {
            throw new IllegalStateException("the transaction has ended");
        }
        session.post(request);
    }
}

package io.dragoman.kernel.session;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Delivery;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.advanced.Branch;
import org.jspecify.annotations.Nullable;

/** A transaction or a branch as its plugin holds it. Confined to the connection's thread. */
final class TransactionProxy implements Branch {
    private final SessionProxy session;
    private final @Nullable Bytes branch;
    private boolean ended;

    TransactionProxy(SessionProxy session, @Nullable Bytes branch) {
        this.session = session;
        this.branch = branch;
    }

    /** Null for a transaction that is the connection's own. The kernel's thread may ask too. */
    @Nullable
    Bytes branch() {
        return branch;
    }

    @Override
    public void open(Completion completion) {
        post(new Request.OpenBranch(requireNonNull(branch), null, session.reply(completion)));
    }

    @Override
    public void open(long request, Completion completion) {
        post(new Request.OpenBranch(requireNonNull(branch), request, session.reply(completion)));
    }

    @Override
    public void abort(String cause) {
        post(new Request.AbortBranch(requireNonNull(branch), cause));
    }

    @Override
    public void prepare(Completion completion) {
        post(new Request.Prepare(requireNonNull(branch), false, session.reply(completion)));
    }

    @Override
    public void send(Message message, Completion completion) {
        post(new Request.TransactionSend(this, message, session.reply(completion, message.footprint())));
    }

    @Override
    public void settle(Delivery delivery, Settlement settlement) {
        Claim claim = ((DeliveryProxy) delivery).takeClaim();
        if (claim != null) {
            post(new Request.TransactionSettle(this, claim, settlement, null));
        }
    }

    @Override
    public void settle(Delivery delivery, Settlement settlement, Runnable returned) {
        DeliveryProxy proxy = (DeliveryProxy) delivery;
        Claim claim = proxy.takeClaim();
        if (claim != null) {
            post(new Request.TransactionSettle(this, claim, settlement, () -> proxy.restoreClaim(claim, returned)));
        }
    }

    @Override
    public void commit(Completion completion) {
        post(new Request.Commit(this, session.reply(completion)));
        ended = branch == null;
    }

    @Override
    public void rollback(Completion completion) {
        post(new Request.Rollback(this, session.reply(completion)));
        ended = branch == null;
    }

    private void post(Request request) {
        if (ended) {
            throw new IllegalStateException("the transaction has ended");
        }
        session.post(request);
    }
}

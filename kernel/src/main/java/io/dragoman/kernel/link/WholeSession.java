package io.dragoman.kernel.link;

import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.advanced.BridgeEnd;
import io.dragoman.api.session.advanced.DestinationControl;
import io.dragoman.api.session.advanced.DistributedTransactions;
import io.dragoman.api.session.advanced.DurableSubscriptions;
import io.dragoman.api.session.advanced.ExactlyOnceSends;
import io.dragoman.api.session.advanced.LastingSession;
import io.dragoman.kernel.bridge.BridgeRequest;

/** A session that is all of its own views, so that they cost neither memory nor a call. */
public interface WholeSession
        extends Session,
                DestinationControl,
                DurableSubscriptions,
                ExactlyOnceSends,
                DistributedTransactions,
                LastingSession {
    @Override
    default DestinationControl destinations() {
        return this;
    }

    @Override
    default DurableSubscriptions durables() {
        return this;
    }

    @Override
    default ExactlyOnceSends exactlyOnce() {
        return this;
    }

    @Override
    default DistributedTransactions distributed() {
        return this;
    }

    @Override
    default LastingSession lasting() {
        return this;
    }

    @Override
    default BridgeEnd bridge() {
        return new SessionEnd(this);
    }

    /** Carries out what a bridge asks. */
    void ask(BridgeRequest request, Completion completion);
}

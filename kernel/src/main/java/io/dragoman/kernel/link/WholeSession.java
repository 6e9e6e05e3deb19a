package io.dragoman.kernel.link;

import io.dragoman.api.session.Session;
import io.dragoman.api.session.advanced.DestinationControl;
import io.dragoman.api.session.advanced.DistributedTransactions;
import io.dragoman.api.session.advanced.DurableSubscriptions;
import io.dragoman.api.session.advanced.ExactlyOnceSends;
import io.dragoman.api.session.advanced.LastingSession;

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
}

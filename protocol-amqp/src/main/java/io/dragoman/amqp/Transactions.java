package io.dragoman.amqp;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.Transaction;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.qpid.proton.amqp.transaction.TransactionErrors;
import org.jspecify.annotations.Nullable;

/** A connection's open transactions, by the ids that its client was given. Any of its links may work in them. */
final class Transactions {
    private final Map<Bytes, Pending> open = new HashMap<>();

    /** The transaction of each message that has partly arrived. */
    private final Map<IncomingLink, Bytes> partlyArrived = new HashMap<>();

    private long lastNumber;

    /** Hears how a transaction ended. */
    @FunctionalInterface
    interface Ending {
        /** With no failure, it ended as the client asked. Otherwise it was rolled back, for this reason. */
        void ended(@Nullable String failure);
    }

    static Fault unknown() {
        return new Fault(TransactionErrors.UNKNOWN_ID, "no such transaction is open");
    }

    Bytes begin(Session broker) {
        if (open.size() >= Limits.MAX_TRANSACTIONS) {
            throw Fault.limit("a connection has at most " + Limits.MAX_TRANSACTIONS + " open transactions");
        }
        Bytes id =
                Bytes.wrap(ByteBuffer.allocate(Long.BYTES).putLong(++lastNumber).array());
        open.put(id, new Pending(broker.begin()));
        return id;
    }

    Pending find(Bytes id) {
        Pending transaction = open.get(id);
        if (transaction == null) {
            throw unknown();
        }
        return transaction;
    }

    Pending remove(Bytes id) {
        return requireNonNull(open.remove(id));
    }

    /** One of the transaction's sends never reached the broker, so it must not commit. */
    void spoil(@Nullable Bytes id, String cause) {
        Pending transaction = id == null ? null : open.get(id);
        if (transaction != null && transaction.spoiledBy == null) {
            transaction.spoiledBy = cause;
        }
    }

    /** Notes that a link is in the middle of a message of this transaction, or with null that it is not. */
    void notePartlyArrived(IncomingLink link, @Nullable Bytes id) {
        if (id == null) {
            partlyArrived.remove(link);
        } else {
            partlyArrived.put(link, id);
        }
    }

    boolean hasPartlyArrived(Bytes id) {
        return partlyArrived.containsValue(id);
    }

    /** One transaction. */
    static final class Pending {
        private final Transaction work;
        private final Set<Outbox> withOutcomes = new LinkedHashSet<>();
        private final List<Runnable> afterwards = new ArrayList<>();
        private @Nullable String spoiledBy;
        private boolean open = true;
        private boolean committed;

        private Pending(Transaction work) {
            this.work = work;
        }

        Transaction work() {
            return work;
        }

        boolean isOpen() {
            return open;
        }

        /** The outbox holds outcomes that take effect if this commits. */
        void involve(Outbox outbox) {
            withOutcomes.add(outbox);
        }

        boolean committed() {
            return committed;
        }

        /** Runs the action when the transaction has ended, either way. */
        void afterwards(Runnable action) {
            afterwards.add(action);
        }

        void discharge(boolean commit, Ending ending) {
            boolean committing = commit && spoiledBy == null;
            Completion completion = refusal -> {
                committed = committing && refusal == null;
                afterwards.forEach(Runnable::run);
                if (refusal != null) {
                    ending.ended(refusal.description());
                } else {
                    ending.ended(commit ? spoiledBy : null);
                }
            };
            if (committing) {
                withOutcomes.forEach(outbox -> outbox.retireWithin(this));
                work.commit(completion);
            } else {
                work.rollback(completion);
            }
            open = false;
        }
    }
}

package io.dragoman.amqp;

import io.dragoman.api.message.Bytes;
import java.util.LinkedHashSet;
import java.util.Set;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.transaction.Coordinator;
import org.apache.qpid.proton.amqp.transaction.Declared;
import org.apache.qpid.proton.amqp.transaction.TransactionErrors;
import org.apache.qpid.proton.amqp.transaction.TxnCapability;
import org.apache.qpid.proton.amqp.transport.AmqpError;
import org.apache.qpid.proton.amqp.transport.Attach;

/** A link on which the client declares and discharges local transactions. Those that it leaves open roll back. */
final class CoordinatorLink extends IncomingLink {
    private final Transactions transactions;
    private final Set<Bytes> declared = new LinkedHashSet<>();

    CoordinatorLink(AmqpSession session, int handle, Attach request) {
        super(session, handle, request);
        transactions = session.connection().transactions();
    }

    @Override
    void openTarget(Attach request, Attach answer) {
        Coordinator coordinator = new Coordinator();
        coordinator.setCapabilities(
                TxnCapability.LOCAL_TXN, TxnCapability.MULTI_TXNS_PER_SSN, TxnCapability.MULTI_SSNS_PER_TXN);
        answer.setTarget(coordinator);
        broker.sync(this::answer);
    }

    @Override
    void release() {
        super.release();
        declared.forEach(id -> transactions.remove(id).discharge(false, failure -> {}));
        declared.clear();
    }

    @Override
    void onMessage(Bytes payload, Arrival arrival) {
        EncodingCheck.allValues(payload, session.connection().host().limits().nesting());
        ValueReader request = new Sections(payload).value(Descriptor.VALUE);
        switch (request.descriptor()) {
            case Descriptor.DECLARE -> declare(request.list(), arrival);
            case Descriptor.DISCHARGE -> discharge(request.list(), arrival);
            default -> throw Fault.decoding("a coordinator takes only declare and discharge");
        }
    }

    private void declare(ValueReader fields, Arrival arrival) {
        if (!fields.skipNull()) {
            throw new Fault(AmqpError.NOT_IMPLEMENTED, "distributed transactions are not supported");
        }
        Bytes id = transactions.begin(broker);
        declared.add(id);
        Declared outcome = new Declared();
        outcome.setTxnId(new Binary(id.toArray()));
        if (isAnswered()) {
            arrival.settle(outcome);
        } else {
            broker.sync(ignored -> arrival.settle(outcome));
        }
    }

    private void discharge(ValueReader fields, Arrival arrival) {
        Bytes id = fields.binary();
        boolean commit = !fields.flag();
        if (declared.contains(id) && transactions.hasPartlyArrived(id)) {
            arrival.failLink(
                    new Fault(TransactionErrors.TRANSACTION_ROLLBACK, "one of its messages has only partly arrived"));
            return;
        }
        if (!declared.remove(id)) {
            throw Transactions.unknown();
        }
        transactions.remove(id).discharge(commit, failure -> {
            if (failure == null) {
                arrival.done(null);
            } else {
                arrival.reject(new Fault(TransactionErrors.TRANSACTION_ROLLBACK, failure));
            }
        });
    }
}

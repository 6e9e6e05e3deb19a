package io.dragoman.openwire;

import static java.util.Objects.requireNonNullElse;

import io.dragoman.api.protocol.ProtocolViolation;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.Transaction;
import io.dragoman.api.session.advanced.Branch;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.apache.activemq.command.DataArrayResponse;
import org.apache.activemq.command.IntegerResponse;
import org.apache.activemq.command.TransactionId;
import org.apache.activemq.command.TransactionInfo;
import org.apache.activemq.command.XATransactionId;

/**
 * A connection's local transactions, and its requests about XA branches, which the broker knows by their ids alone.
 * Confined to the connection's thread.
 */
final class Transactions {
    private final Session session;
    private final boolean faultTolerant;
    private final Map<TransactionId, Transaction> local = new HashMap<>();

    /** Those that were rolled back without the client's knowing, each with the cause, until it ends them. */
    private final Map<TransactionId, String> doomed = new HashMap<>();

    Transactions(Session session, boolean faultTolerant) {
        this.session = session;
        this.faultTolerant = faultTolerant;
    }

    /** Throws a {@link Fault} if there is none to work in. */
    Transaction find(TransactionId id) {
        String doom = doomed.get(id);
        if (doom != null) {
            throw Fault.rolledBack("the transaction has been rolled back: " + doom);
        }
        Transaction transaction = id instanceof XATransactionId xid ? branch(xid) : local.get(id);
        if (transaction == null) {
            throw Fault.rolledBack("the transaction " + id + " is not open");
        }
        return transaction;
    }

    /** Some of its work could not be done, so none of it may be. */
    void doom(TransactionId id, String cause) {
        Transaction transaction = id instanceof XATransactionId xid ? branch(xid) : local.remove(id);
        if (transaction == null || doomed.putIfAbsent(id, cause) != null) {
            return;
        }
        if (doomed.size() > Limits.MAX_TRANSACTIONS) {
            throw new ProtocolViolation(
                    "it has left more than " + Limits.MAX_TRANSACTIONS + " failed transactions open");
        }
        if (transaction instanceof Branch branch && id.isXATransaction()) {
            branch.abort(cause);
        } else {
            transaction.rollback(Completion.IGNORED);
        }
    }

    void rollBackLocal() {
        local.values().forEach(transaction -> transaction.rollback(Completion.IGNORED));
        local.clear();
    }

    void handle(TransactionInfo info, Reply reply) {
        if (info.getType() == TransactionInfo.RECOVER) {
            session.distributed().listPrepared(ids -> reply.answer(new DataArrayResponse(BranchIds.decodeAll(ids))));
        } else if (Fault.required(info.getTransactionId(), "transaction id") instanceof XATransactionId xid) {
            handleBranch(info, xid, reply);
        } else {
            handleLocal(info.getType(), info.getTransactionId(), reply);
        }
    }

    private void handleLocal(byte step, TransactionId id, Reply reply) {
        switch (step) {
            case TransactionInfo.BEGIN -> {
                if (local.size() + doomed.size() >= Limits.MAX_TRANSACTIONS) {
                    throw Fault.limit("a connection has at most " + Limits.MAX_TRANSACTIONS + " open transactions");
                }
                if (!doomed.containsKey(id)) {
                    local.computeIfAbsent(id, unused -> session.begin());
                }
                reply.succeed();
            }
            case TransactionInfo.COMMIT_ONE_PHASE -> {
                Transaction transaction = local.remove(id);
                if (transaction == null) {
                    failInTurn(reply, Fault.rolledBack(requireNonNullElse(doomed.remove(id), id + " is not open")));
                } else {
                    transaction.commit(reply.translating(refusal -> Fault.rolledBack(refusal.description())));
                }
            }
            case TransactionInfo.ROLLBACK -> {
                Transaction transaction = local.remove(id);
                doomed.remove(id);
                if (transaction == null) {
                    session.sync(reply);
                } else {
                    transaction.rollback(reply);
                }
            }
            default -> throw new ProtocolViolation("a local transaction has no step " + step);
        }
    }

    private void handleBranch(TransactionInfo info, XATransactionId id, Reply reply) {
        byte step = info.getType();
        // Only the broker knows whether it was still open when it was doomed, so the later steps are left to it.
        String doom = step == TransactionInfo.BEGIN ? null : doomed.remove(id);
        if (doom != null && step == TransactionInfo.END) {
            failInTurn(reply, Fault.xa(XAException.XA_RBROLLBACK, doom));
            return;
        }
        Completion answer = reply.translating(Transactions::xaFault);
        switch (step) {
            case TransactionInfo.BEGIN -> begin(branch(id), info, answer);
            // Another connection may prepare it next, and must find all of this one's work in it.
            case TransactionInfo.END -> session.sync(reply);
            case TransactionInfo.PREPARE ->
                branch(id).prepare(refusal -> {
                    if (refusal == null) {
                        reply.answer(new IntegerResponse(XAResource.XA_OK));
                    } else {
                        answer.done(refusal);
                    }
                });
            case TransactionInfo.COMMIT_ONE_PHASE, TransactionInfo.COMMIT_TWO_PHASE ->
                branch(id).commit(answer);
            case TransactionInfo.ROLLBACK -> branch(id).rollback(answer);
            // No branch is ever decided without its coordinator, so there is nothing to forget.
            case TransactionInfo.FORGET -> reply.succeed();
            default -> throw new ProtocolViolation("an XA transaction has no step " + step);
        }
    }

    /** A client that has failed over replays its branches, even prepared and committed ones, under the same command ids. */
    private void begin(Branch branch, TransactionInfo info, Completion answer) {
        if (faultTolerant) {
            long connection = Objects.hashCode(info.getConnectionId());
            branch.open(connection << Integer.SIZE | Integer.toUnsignedLong(info.getCommandId()), answer);
        } else {
            branch.open(answer);
        }
    }

    /** The client acknowledges again once it hears, so the rollback must have given its deliveries back by then. */
    private void failInTurn(Reply reply, Fault fault) {
        session.sync(refusal -> reply.fail(fault));
    }

    private Branch branch(XATransactionId id) {
        return session.distributed().branch(BranchIds.encode(id));
    }

    private static Fault xaFault(Refusal refusal) {
        int errorCode = switch (refusal.reason()) {
            case NOT_FOUND -> XAException.XAER_NOTA;
            case IN_USE -> XAException.XAER_DUPID;
            case SHUTTING_DOWN -> XAException.XAER_RMFAIL;
            default -> XAException.XA_RBROLLBACK;
        };
        return Fault.xa(errorCode, refusal.description());
    }
}

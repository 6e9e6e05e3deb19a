package io.dragoman.kernel.session;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Settlement;
import io.dragoman.kernel.limit.Refused;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One connection's open transactions, and its part in branches. */
final class ClientTransactions {
    private final Sessions sessions;
    private final Client client;
    private final Map<TransactionProxy, Work> local = new LinkedHashMap<>();
    private final Set<Branches.State> joined = new LinkedHashSet<>();

    ClientTransactions(Sessions sessions, Client client) {
        this.sessions = sessions;
        this.client = client;
    }

    Due send(TransactionProxy proxy, Message message) {
        return work(proxy).sentBy(client.outbox().party()).send(message, client);
    }

    void settle(TransactionProxy proxy, Claim claim, Settlement settlement, @Nullable Runnable returned) {
        boolean wasHeld = client.unlist(claim);
        try {
            work(proxy).settle(claim, settlement, wasHeld, returned);
        } catch (Refused noOpenBranch) {
            Work lone = newWork();
            lone.settle(claim, settlement, wasHeld, returned);
            lone.rollback();
        }
    }

    Due commit(TransactionProxy proxy, Reply reply) {
        Bytes branch = proxy.branch();
        return branch == null
                ? client.sends().post(end(proxy), reply)
                : truthfully(() -> sessions.branches().commit(branch, client.sends(), reply));
    }

    Due rollback(TransactionProxy proxy) {
        Bytes branch = proxy.branch();
        return branch == null
                ? end(proxy).rollback()
                : truthfully(() -> sessions.branches().rollback(branch));
    }

    void joined(Branches.State branch) {
        joined.add(branch);
    }

    void left(Branches.State branch) {
        joined.remove(branch);
    }

    void closeAll() {
        local.values().forEach(Work::rollback);
        local.clear();
        List.copyOf(joined).forEach(Branches.State::memberLost);
    }

    // A coordinator forgets a branch that it is told has gone, so that must be on disk first. A partition must also
    // prove by a write that it has not been replaced.
    private Due truthfully(Supplier<Due> ending) {
        try {
            return ending.get();
        } catch (Refused refused) {
            if (sessions.destinations().share().mayBeReplaced()) {
                sessions.facilities().journal().requireWrite();
            }
            client.outbox().awaitSync();
            throw refused;
        }
    }

    private Work work(TransactionProxy proxy) {
        Bytes branch = proxy.branch();
        return branch == null
                ? local.computeIfAbsent(proxy, unused -> newWork())
                : sessions.branches().workIn(branch, client);
    }

    private Work end(TransactionProxy proxy) {
        Work work = work(proxy);
        local.remove(proxy);
        return work;
    }

    private Work newWork() {
        return new Work(
                sessions.destinations(),
                sessions.transactionQuota(),
                sessions.admission().limits().transactionBytes());
    }
}

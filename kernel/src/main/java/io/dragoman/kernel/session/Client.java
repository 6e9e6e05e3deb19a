package io.dragoman.kernel.session;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.SessionOptions;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.SubscriptionName;
import io.dragoman.kernel.destination.Destinations;
import io.dragoman.kernel.destination.Facilities;
import io.dragoman.kernel.destination.Refused;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The kernel's side of one connection, and all that goes when that does. Confined to the kernel's thread. */
final class Client {
    private final Sessions sessions;
    private final Destinations destinations;
    private final Outbox outbox;
    private final String peer;
    private final Map<TransactionProxy, ClientTransaction> transactions = new LinkedHashMap<>();
    private final Set<Address> temporaries = new LinkedHashSet<>();
    private @Nullable SessionState session;
    private @Nullable ClientConsumers consumers;
    private boolean closed;

    Client(Sessions sessions, Courier courier, SessionProxy proxy, String peer) {
        this.sessions = sessions;
        this.destinations = sessions.destinations();
        this.outbox = new Outbox(sessions, courier, proxy);
        this.peer = peer;
    }

    /** What is still on its way from a connection that the kernel has ended is dropped, unanswered. */
    void handle(Request request) {
        if (!closed) {
            request.run(this);
        }
    }

    Outbox outbox() {
        return outbox;
    }

    String peer() {
        return peer;
    }

    boolean isClosed() {
        return closed;
    }

    SessionState session() {
        return requireNonNull(session);
    }

    ClientConsumers consumers() {
        if (consumers == null) {
            consumers = new ClientConsumers(destinations, this, session().name());
        }
        return consumers;
    }

    void open(SessionOptions options) {
        sessions.open(this, options);
    }

    void opened(SessionState state, boolean resumed) {
        session = state;
        SessionProxy proxy = outbox.proxy();
        outbox.notice(() -> proxy.listener().opened(proxy, resumed));
    }

    /** Refuses or ends the session from the kernel's side. */
    void end(Refusal why) {
        close(Long.MAX_VALUE);
        SessionProxy proxy = outbox.proxy();
        outbox.notice(() -> proxy.ended(why));
    }

    void close(long deliveriesSeen) {
        closed = true;
        transactions.values().forEach(ClientTransaction::rollback);
        transactions.clear();
        if (consumers != null) {
            consumers.closeAll(deliveriesSeen);
        }
        temporaries.forEach(address -> destinations.temporaries().delete(address, deletion(address)));
        temporaries.clear();
        if (session != null) {
            session.detach();
        }
    }

    Due send(Message message) {
        boolean stored = destinations.router().send(message, session().name(), false);
        // Even a message that is not persistent may end up on disk, so its sender too must not outrun the disk.
        Facilities facilities = sessions.facilities();
        return Due.afterSyncIf(stored || facilities.journal().unsyncedBytes() > facilities.memoryBytes() / 4);
    }

    Due sendOnce(int key, Message message) {
        SendKeys keys = session().keys();
        if (!keys.contains(key)) {
            keys.requireRoom();
            destinations.router().send(message, session().name(), true);
            keys.add(key);
        }
        return Due.AFTER_SYNC;
    }

    // Were this confirmed before the sync, a crash could bring the key back and swallow the next message that uses it.
    Due forget(int key) {
        if (!session().keys().remove(key)) {
            outbox.awaitSync();
            throw new Refused(Refusal.Reason.NOT_FOUND, "no message was sent under the key " + key);
        }
        return Due.afterSyncIf(session().isDurable());
    }

    void settle(Claim claim, Settlement settlement) {
        if (unlist(claim)) {
            claim.settle(settlement);
        }
    }

    /** Takes a claim from its consumer or session, and says whether it was still there. */
    boolean unlist(Claim claim) {
        if (claim.list == null) {
            return false;
        }
        claim.list.remove(claim);
        if (claim.ticket != 0) {
            session().window().ticketFreed();
        } else if (claim.taker instanceof ClientConsumer consumer) {
            consumer.unlisted();
        }
        return true;
    }

    ClientTransaction transaction(TransactionProxy proxy) {
        return transactions.computeIfAbsent(
                proxy,
                unused -> new ClientTransaction(
                        destinations.router(),
                        sessions.transactionQuota(),
                        session().name()));
    }

    ClientTransaction endTransaction(TransactionProxy proxy) {
        ClientTransaction transaction = transaction(proxy);
        transactions.remove(proxy);
        return transaction;
    }

    Due declare(Address address) {
        destinations.router().declare(address);
        return Due.afterSyncIf(address.isQueue() && !address.isTemporary());
    }

    Due createTemporary(Address address) {
        destinations.temporaries().create(address, this);
        temporaries.add(address);
        return Due.NOW;
    }

    Due deleteTemporary(Address address) {
        destinations.temporaries().requireReadable(AddressPattern.exactly(address), this);
        if (!temporaries.remove(address)) {
            throw new Refused(Refusal.Reason.INVALID, address + " is not temporary");
        }
        consumers().endReadersOf(address, deletion(address));
        destinations.temporaries().delete(address, deletion(address));
        return Due.NOW;
    }

    void findDurable(SubscriptionName name, Session.Lookup<ConsumerOptions> lookup) {
        ConsumerOptions options = destinations.subscriptions().findDurable(name);
        outbox.notice(() -> lookup.found(options));
    }

    Due deleteDurable(SubscriptionName name) {
        destinations.subscriptions().deleteDurable(name);
        return Due.AFTER_SYNC;
    }

    private static Refusal deletion(Address address) {
        return new Refusal(Refusal.Reason.DELETED, address + " was deleted");
    }
}

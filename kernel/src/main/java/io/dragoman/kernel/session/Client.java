package io.dragoman.kernel.session;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.SessionOptions;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.SubscriptionName;
import io.dragoman.kernel.destination.ClientName;
import io.dragoman.kernel.destination.Destinations;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.limit.Refused;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The kernel's side of one connection, and all that goes when that does. Confined to the kernel's thread. */
final class Client {
    private final Sessions sessions;
    private final Outbox outbox;
    private final String peer;
    private @Nullable SessionState session;
    private boolean closed;

    // Made on first use: an idle connection has none of them.
    private @Nullable ClientSends sends;
    private @Nullable ClientConsumers consumers;
    private @Nullable ClientTransactions transactions;
    private @Nullable ClientWatches watches;
    private @Nullable Set<Address> temporaries;

    Client(Sessions sessions, Courier courier, SessionProxy proxy, String peer) {
        this.sessions = sessions;
        this.outbox = new Outbox(sessions, courier, proxy);
        this.peer = peer;
    }

    /** What is still on its way from a connection that the kernel has ended is dropped, unanswered. */
    void handle(Request request) {
        if (!closed) {
            request.run(this);
        }
    }

    Facilities facilities() {
        return sessions.facilities();
    }

    Destinations destinations() {
        return sessions.destinations();
    }

    Branches branches() {
        return sessions.branches();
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

    ClientSends sends() {
        if (sends == null) {
            sends = new ClientSends(sessions, session(), outbox);
        }
        return sends;
    }

    ClientConsumers consumers() {
        if (consumers == null) {
            consumers = new ClientConsumers(destinations(), this, session().name());
        }
        return consumers;
    }

    ClientTransactions transactions() {
        if (transactions == null) {
            transactions = new ClientTransactions(sessions, this);
        }
        return transactions;
    }

    ClientWatches watches() {
        if (watches == null) {
            watches = new ClientWatches(destinations(), this);
        }
        return watches;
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
        if (!closed) {
            close(Long.MAX_VALUE);
            SessionProxy proxy = outbox.proxy();
            outbox.notice(() -> proxy.ended(why));
        }
    }

    void close(long deliveriesSeen) {
        closed = true;
        if (watches != null) {
            watches.closeAll();
        }
        // Consumers first, so that a rollback has none to give deliveries back to.
        if (consumers != null) {
            consumers.closeAll(deliveriesSeen);
        }
        if (sends != null) {
            sends.close();
        }
        if (transactions != null) {
            transactions.closeAll();
        }
        if (temporaries != null) {
            temporaries.forEach(destinations().temporaries()::delete);
        }
        if (session != null) {
            sessions.disconnected(this);
            session.detach();
        }
        outbox.written(outbox.unwrittenBytes());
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
        } else if (claim.taker instanceof ClientConsumer.Tap tap) {
            tap.unlisted();
        }
        return true;
    }

    void forgetProducer(String producer) {
        sessions.serials().forget(new ClientName(session().name().namespace(), producer));
    }

    Due declare(Address address) {
        destinations().planner().declare(address);
        return Due.afterSyncIf(address.isQueue() && !address.isTemporary());
    }

    Due create(Address address) {
        if (address.isTemporary()) {
            destinations().temporaries().create(address, this);
            temporaries = temporaries == null ? new LinkedHashSet<>() : temporaries;
            temporaries.add(address);
        } else if (!destinations().create(address)) {
            throw new Refused(Refusal.Reason.IN_USE, address + " exists already");
        }
        return Due.afterSyncIf(!address.isTemporary());
    }

    Due delete(Address address) {
        if (!address.isTemporary()) {
            sessions.delete(address);
            return Due.AFTER_SYNC;
        }
        destinations().temporaries().requireReadable(AddressPattern.exactly(address), this);
        requireNonNull(temporaries).remove(address);
        destinations().temporaries().delete(address);
        return Due.NOW;
    }

    void findDurable(SubscriptionName name, Session.Lookup<ConsumerOptions> lookup) {
        ConsumerOptions options = destinations().subscriptions().findDurable(name);
        outbox.notice(() -> lookup.found(options));
    }

    Due deleteDurable(SubscriptionName name) {
        destinations().subscriptions().deleteDurable(name);
        return Due.AFTER_SYNC;
    }

    <T> Due answer(Session.Listing<T> listing, List<T> found) {
        outbox.notice(() -> listing.found(found));
        return Due.NOW;
    }
}

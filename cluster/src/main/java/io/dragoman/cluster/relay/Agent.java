package io.dragoman.cluster.relay;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.access.Identity;
import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Dialect;
import io.dragoman.api.session.Consumer;
import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.Delivery;
import io.dragoman.api.session.Receiver;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.SessionListener;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.advanced.Branch;
import io.dragoman.api.session.advanced.SessionDelivery;
import io.dragoman.api.session.advanced.Watcher;
import io.dragoman.cluster.duty.Partition;
import io.dragoman.kernel.link.Piece;
import io.dragoman.kernel.link.Shuttle;
import io.dragoman.kernel.link.Wire;
import io.netty.util.collection.LongObjectHashMap;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stands in for a client at one partition's leader: to the kernel it is a plugin and its connection. Confined to its
 * agency's thread.
 *
 * <p>Its socket counts as full until the client's node says that the real one has taken everything. So a client that does
 * not read costs as little as on a single broker, and never fills the trunk.
 */
final class Agent implements SessionListener, Wire, Partition.Guest {
    private static final Logger LOG = LoggerFactory.getLogger(Agent.class);

    private final Agency agency;
    private final long leg;
    private final Command.Open caller;
    private final LongObjectHashMap<Reader> readers = new LongObjectHashMap<>(2);
    private final LongObjectHashMap<Watcher> watchers = new LongObjectHashMap<>(2);
    private final LongObjectHashMap<Unsettled> unsettled = new LongObjectHashMap<>(2);
    private @Nullable Partition partition;
    private @Nullable Piece piece;
    private @Nullable Session session;
    private long lastNumber;
    private long lastDrained;

    private record Unsettled(long number, long consumer, Delivery delivery) {}

    Agent(Agency agency, long leg, Command.Open caller) {
        this.agency = agency;
        this.leg = leg;
        this.caller = caller;
    }

    void carryOut(long request, Command command) {
        try {
            command.run(this, new Reply(request));
        } catch (RuntimeException problem) {
            failed(problem);
        }
    }

    void open() {
        partition = agency.host().partitions().led(caller.partition());
        Shuttle shuttle = partition == null ? null : partition.admit(this, agency.thread());
        if (shuttle == null) {
            end(new Notice.Lost());
        } else {
            piece = (Piece) shuttle.open(caller.options(), this, this);
        }
    }

    /** The client has gone, and was shown all up to this delivery. */
    void close(long seen) {
        for (Unsettled each : List.copyOf(unsettled.values())) {
            Reader reader = readers.get(each.consumer);
            if (each.number <= seen && reader != null && reader.discarding != null) {
                settle(each.number, reader.discarding);
            }
        }
        abandon(seen);
    }

    /** The same, but it may not have been shown them all. */
    void abandon(long seen) {
        // A subscription's deliveries stay as they are: the client may know their tickets from an earlier connection.
        release(each -> each.consumer != Notice.SUBSCRIPTIONS && each.number > seen);
        if (piece != null) {
            piece.close();
        }
        if (partition != null) {
            partition.leave(this);
        }
        agency.forget(leg);
    }

    void drained(long seen) {
        lastDrained = seen;
        if (seen == lastNumber) {
            piece().socketDrained();
        }
    }

    Session session() {
        return requireNonNull(session);
    }

    Piece piece() {
        return requireNonNull(piece);
    }

    Branch branch(Bytes id) {
        return session().distributed().branch(id);
    }

    void consume(long number, ConsumerOptions options, Reply reply) {
        // The kernel cannot know what the client was shown, so it is never told to discard what is left.
        Settlement.Outcome abandoned = options.abandoned().outcome();
        boolean keeps = abandoned == Settlement.Outcome.RELEASE || abandoned == Settlement.Outcome.FAIL;
        Reader reader = new Reader(number, keeps ? null : options.abandoned());
        reader.consumer = session().consume(keeps ? options : options.withAbandoned(Settlement.FAIL), reader, reply);
        readers.put(number, reader);
    }

    /** One that was refused or has ended is kept until the client's node closes it. */
    Consumer consumer(long number) {
        return requireNonNull(requireNonNull(readers.get(number)).consumer);
    }

    void closeConsumer(long number, Settlement settlement, long seen, Reply reply) {
        release(each -> each.consumer == number && each.number > seen);
        unsettled.values().stream()
                .filter(each -> each.consumer == number)
                .toList()
                .forEach(each -> unsettled.remove(each.number));
        consumer(number).close(settlement, reply);
        readers.remove(number);
    }

    void settle(long number, Settlement settlement) {
        Unsettled held = unsettled.remove(number);
        if (held != null) {
            held.delivery.settle(settlement);
        }
    }

    void settle(Branch branch, long number, Settlement settlement, boolean returns) {
        Unsettled held = unsettled.remove(number);
        if (held == null) {
            branch.abort("a delivery was settled after its consumer had closed");
        } else if (returns) {
            branch.settle(held.delivery, settlement, () -> {
                unsettled.put(number, held);
                tell(new Notice.Returned(number));
            });
        } else {
            branch.settle(held.delivery, settlement);
        }
    }

    void markReceived(long number, Reply reply) {
        Unsettled held = unsettled.get(number);
        if (held != null && held.delivery instanceof SessionDelivery delivery) {
            delivery.markReceived(reply);
        } else {
            session().sync(reply);
        }
    }

    Watcher watcher(long number) {
        return watchers.computeIfAbsent(number, unused -> new Watcher() {
            @Override
            public void created(Address address) {
                tell(new Notice.Watched(++lastNumber, number, address, true));
            }

            @Override
            public void deleted(Address address) {
                tell(new Notice.Watched(++lastNumber, number, address, false));
            }
        });
    }

    void unwatch(long number) {
        Watcher watcher = watchers.remove(number);
        if (watcher != null) {
            session().destinations().unwatch(watcher);
        }
    }

    @Override
    public void opened(Session opened, boolean resumed) {
        session = opened;
        tell(new Notice.Opened(resumed, piece().lineage()));
    }

    @Override
    public void deliver(SessionDelivery delivery) {
        pass(
                Notice.SUBSCRIPTIONS,
                delivery,
                new Notice.Terms(
                        delivery.subscriptions(),
                        delivery.assurance(),
                        delivery.ticket(),
                        delivery.resumed(),
                        delivery.received()));
    }

    @Override
    public void deleted(Address address) {
        tell(new Notice.Deleted(address));
    }

    @Override
    public void ended(Refusal why) {
        end(new Notice.Ended(why));
    }

    @Override
    public void demanded(AddressPattern pattern, long demand) {
        tell(new Notice.Demanded(++lastNumber, pattern, demand));
    }

    @Override
    public void turnedOut() {
        agency.thread().execute(() -> end(new Notice.Lost()));
    }

    @Override
    public void failed(Throwable problem) {
        LOG.error("The session of {} failed", caller.peer(), problem);
        end(new Notice.Ended(new Refusal(Refusal.Reason.SHUTTING_DOWN, "the broker met an internal fault")));
    }

    @Override
    public @Nullable Dialect dialect() {
        return caller.dialect() == null ? null : agency.host().dialects().apply(caller.protocol(), caller.dialect());
    }

    @Override
    public String peer() {
        return caller.peer();
    }

    @Override
    public Identity identity() {
        return caller.identity();
    }

    @Override
    public String protocol() {
        return caller.protocol();
    }

    @Override
    public long follows() {
        return caller.follows();
    }

    // What a closed consumer was sent has no number, and takes no room.
    @Override
    public boolean congested() {
        return lastDrained < lastNumber;
    }

    @Override
    public void flush() {}

    /** The client's node counts what is unanswered. */
    @Override
    public void holdInput(boolean hold) {}

    private void pass(long consumer, Delivery delivery, Notice.@Nullable Terms terms) {
        lastNumber++;
        unsettled.put(lastNumber, new Unsettled(lastNumber, consumer, delivery));
        tell(new Notice.Delivered(
                lastNumber,
                consumer,
                delivery.message(),
                delivery.messageNumber(),
                delivery.failures(),
                delivery.firstTime(),
                delivery.replayed(),
                delivery.opensGroup(),
                terms));
    }

    private void release(Predicate<Unsettled> unseen) {
        unsettled.values().stream().filter(unseen).toList().forEach(each -> settle(each.number, Settlement.RELEASE));
    }

    private void end(Notice last) {
        tell(last);
        abandon(Long.MAX_VALUE);
    }

    private void tell(Notice notice) {
        agency.report(leg, notice);
    }

    /** Answers one request. */
    final class Reply implements Piece.Patient {
        private final long request;

        private Reply(long request) {
            this.request = request;
        }

        @Override
        public void done(@Nullable Refusal refusal) {
            tell(new Notice.Done(request, refusal, null));
        }

        @Override
        public void heldBack(boolean stopsInput) {
            tell(new Notice.HeldBack(request, stopsInput));
        }

        void found(Findings findings) {
            tell(new Notice.Done(request, null, findings));
        }
    }

    private final class Reader implements Receiver {
        private final long number;
        private final @Nullable Settlement discarding;
        private @Nullable Consumer consumer;

        Reader(long number, @Nullable Settlement discarding) {
            this.number = number;
            this.discarding = discarding;
        }

        @Override
        public void deliver(Delivery delivery) {
            pass(number, delivery, null);
        }

        @Override
        public void ended(Refusal why) {
            tell(new Notice.ConsumerEnded(number, why));
        }
    }
}

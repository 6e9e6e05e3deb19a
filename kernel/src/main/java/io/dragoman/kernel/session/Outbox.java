package io.dragoman.kernel.session;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Message;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.feed.Fates;
import io.dragoman.kernel.journal.Journal;
import io.dragoman.kernel.trace.Party;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one ordered path from the kernel to one connection. An answer that must wait for a sync holds back all behind it,
 * and this is the only place where anything is confirmed.
 *
 * <p>It also counts the delivered bytes that the socket has not taken yet, and has no room while they are too many.
 */
final class Outbox extends WaitingRoom {

    // So many unsettled deliveries are allowed however full the broker is, so that it can be drained.
    private static final int FEW_UNSETTLED = 16;

    private final Facilities facilities;
    private final Transit transit;
    private final Journal journal;
    private final Courier courier;
    private final SessionProxy proxy;
    private final long inheritedBelowId;
    private @Nullable Party party;

    // One list of answers for each sync that is awaited, oldest first.
    private @Nullable Deque<List<Answer>> held;
    private long awaitedWrite;
    private long unwrittenBytes;
    private long lastProgressAt;
    private long deliveries;

    Outbox(Sessions sessions, Courier courier, SessionProxy proxy) {
        super(sessions.facilities().agenda());
        this.facilities = sessions.facilities();
        this.transit = sessions.transit();
        this.journal = sessions.facilities().journal();
        this.courier = courier;
        this.proxy = proxy;
        inheritedBelowId = sessions.inheritedBelowId();
    }

    SessionProxy proxy() {
        return proxy;
    }

    void post(Answer answer) {
        if (held == null) {
            courier.answer(answer);
        } else {
            held.getLast().add(answer);
        }
    }

    void post(Answer answer, Due due) {
        if (due == Due.AFTER_SYNC) {
            awaitSync();
        }
        if (due != Due.LATER) {
            post(answer);
        }
    }

    /** Runs the task on the connection's thread, in its turn. */
    void notice(Runnable onArrival) {
        post(new Answer.Notice(proxy, onArrival));
    }

    /** Holds back all later answers until what has been written so far is on disk. */
    void awaitSync() {
        long write = journal.lastWrite();
        if (write != awaitedWrite && !journal.isSynced(write)) {
            awaitedWrite = write;
            if (held == null) {
                held = new ArrayDeque<>(2);
            }
            held.add(new ArrayList<>());
            journal.afterSync(this::releaseOldest);
        }
    }

    /** Starts a delivery, which the caller completes and posts at once. A browser's has no claim. */
    DeliveryProxy delivery(Entry entry, Message message, @Nullable Claim claim) {
        // The write to wait for may be the sender's key or transaction, even where this entry itself is not stored.
        if (entry.has(Entry.GUARDED)) {
            awaitSync();
        }
        // An earlier leader may have handed it out, and a JMS client knows a repeat only by its count of attempts.
        boolean inherited = entry.id() < inheritedBelowId && claim != null && entry.has(Entry.HANDED_OUT);
        DeliveryProxy delivery = new DeliveryProxy(proxy, entry, message, claim, inherited ? 1 : 0);
        countUnwritten(message.footprint());
        deliveries++;
        if (claim != null) {
            claim.sequence = deliveries;
            entry.set(Entry.HANDED_OUT, true);
        }
        return delivery;
    }

    /** A notice that the plugin will write out, and that so counts as a delivery of this size would. */
    void notice(int bytes, Runnable onArrival) {
        countUnwritten(bytes);
        notice(() -> {
            proxy.countBytes(bytes);
            onArrival.run();
        });
    }

    /** The socket has taken deliveries of this size. */
    void written(long bytes) {
        unwrittenBytes -= bytes;
        lastProgressAt = facilities.timers().now();
        transit.count(-bytes);
        roomMayBeFree();
    }

    long unwrittenBytes() {
        return unwrittenBytes;
    }

    boolean hasStalledSince(long time) {
        return unwrittenBytes > 0 && lastProgressAt <= time;
    }

    /** Whether one who has this many deliveries unsettled may have another, whatever its credit: each takes memory. */
    boolean allowsUnsettled(int count) {
        return count < FEW_UNSETTLED
                || ((long) count * Fates.UNSETTLED_BYTES < facilities.budget().unitBytes()
                        && facilities.unsettled().hasRoomFor(Fates.UNSETTLED_BYTES));
    }

    boolean admits(Message message, Waiter waiter) {
        return transit.admits(message, waiter);
    }

    /** The waiter has stopped. */
    void forget(Waiter waiter) {
        leave(waiter);
        transit.leave(waiter);
    }

    int readAheadBytes() {
        return 2 * transit.windowBytes();
    }

    @Override
    boolean hasRoom() {
        return unwrittenBytes < transit.windowBytes();
    }

    /** Call it before the session opens. */
    void identify(String clientId) {
        party = facilities
                .traffic()
                .party(proxy.protocol(), clientId, proxy.listener().dialect());
    }

    Party party() {
        return requireNonNull(party);
    }

    private void countUnwritten(int bytes) {
        if (unwrittenBytes == 0) {
            lastProgressAt = facilities.timers().now();
        }
        unwrittenBytes += bytes;
        transit.count(bytes);
    }

    private void releaseOldest() {
        Deque<List<Answer>> awaited = requireNonNull(held);
        awaited.removeFirst().forEach(courier::answer);
        if (awaited.isEmpty()) {
            held = null;
        }
    }
}

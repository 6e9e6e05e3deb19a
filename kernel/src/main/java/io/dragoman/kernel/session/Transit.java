package io.dragoman.kernel.session;

import io.dragoman.api.message.Message;
import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.time.Timers;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/**
 * The delivered bytes that sockets have not taken yet, over all connections.
 *
 * <p>Each connection may have a window of them, which shrinks as stalled connections use up the budget. Once it is all
 * used, a message larger than the window waits here. If that goes on, the connections that have stalled are ended.
 */
final class Transit extends WaitingRoom {
    private static final int MIN_WINDOW_BYTES = 4 << 10;
    private static final int MAX_WINDOW_BYTES = 512 << 10;
    private static final int WINDOWS_IN_WHAT_IS_LEFT = 32;
    private static final long PATIENCE_MILLIS = 10_000;

    private final Timers timers;
    private final Collection<Client> clients;
    private final long limitBytes;
    private long usedBytes;
    private int windowBytes;
    private boolean watching;

    Transit(Facilities facilities, Collection<Client> clients) {
        super(facilities.agenda());
        this.clients = clients;
        timers = facilities.timers();
        limitBytes = 2 * facilities.budget().unitBytes();
        count(0);
    }

    int windowBytes() {
        return windowBytes;
    }

    /** Counts bytes as on their way, or as taken if they are negative. */
    void count(long bytes) {
        usedBytes += bytes;
        long share = (limitBytes - usedBytes) / WINDOWS_IN_WHAT_IS_LEFT;
        windowBytes = (int) Math.max(MIN_WINDOW_BYTES, Math.min(share, MAX_WINDOW_BYTES));
        if (bytes < 0) {
            roomMayBeFree();
        }
    }

    /** Says whether the message may go now. If not, the waiter proceeds when it may. */
    boolean admits(Message message, Waiter waiter) {
        if (message.footprint() <= MIN_WINDOW_BYTES || hasRoomFor(waiter)) {
            return true;
        }
        watch();
        return false;
    }

    @Override
    boolean hasRoom() {
        return usedBytes < limitBytes;
    }

    private void watch() {
        if (!watching) {
            watching = true;
            timers.after(PATIENCE_MILLIS / 10, this::endStalled);
        }
    }

    private void endStalled() {
        watching = false;
        if (!hasWaiters()) {
            return;
        }
        List<Client> largestFirst = clients.stream()
                .filter(client -> client.outbox().hasStalledSince(timers.now() - PATIENCE_MILLIS))
                .sorted(Comparator.comparingLong(client -> -client.outbox().unwrittenBytes()))
                .toList();
        for (Client client : largestFirst) {
            if (usedBytes > limitBytes / 2) {
                client.end(new Refusal(
                        Refusal.Reason.TOO_SLOW,
                        "the client has not taken its last " + client.outbox().unwrittenBytes()
                                + " bytes, and the broker needs the memory for others"));
            }
        }
        watch();
    }
}

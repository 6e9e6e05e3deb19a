package io.dragoman.kernel.feed;

import io.dragoman.api.message.Address;
import io.dragoman.kernel.time.Agenda;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A limit, and the senders that wait for room under it, oldest first. */
public abstract class Room extends Agenda.Job {
    /** A send that did not fit. */
    public interface Waiter {
        /** Tries again, and says whether it has stopped waiting here. */
        boolean retry(Room here);

        /** Whether it would make room here, so that those before it may be waiting for it. */
        boolean holdsRoomIn(Room here);
    }

    private final Agenda agenda;
    private final Set<Waiter> waiters = new LinkedHashSet<>();
    // Those of the waiters that hold room here. They go as soon as they fit.
    private final Set<Waiter> holders = new LinkedHashSet<>(0);

    protected Room(Agenda agenda) {
        this.agenda = agenda;
    }

    /** The address of the queue that it is in, if that has been deleted; else null. */
    public abstract @Nullable Address deletedQueue();

    public final void await(Waiter waiter) {
        waiters.add(waiter);
        if (waiter.holdsRoomIn(this)) {
            holders.add(waiter);
        }
        roomMayBeFree();
    }

    public final void leave(Waiter waiter) {
        waiters.remove(waiter);
        holders.remove(waiter);
        roomMayBeFree();
    }

    final boolean hasWaiters() {
        return !waiters.isEmpty();
    }

    protected final void roomMayBeFree() {
        if (hasWaiters()) {
            agenda.add(this);
        }
    }

    // One at a time, so that the turn can pause to write between them.
    @Override
    protected final void run() {
        for (Waiter holder : holders) {
            if (holder.retry(this)) {
                leave(holder);
                return;
            }
        }
        if (hasWaiters()) {
            Waiter first = waiters.iterator().next();
            if (first.retry(this)) {
                leave(first);
            }
        }
    }
}

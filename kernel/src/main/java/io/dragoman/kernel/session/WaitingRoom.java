package io.dragoman.kernel.session;

import io.dragoman.kernel.time.Agenda;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Something scarce that a client's takers share. Those that found none wait in line, and one that runs out again goes
 * to the back, so a busy feed cannot starve a quiet one.
 */
abstract class WaitingRoom extends Agenda.Job {
    /** One that found no room. */
    interface Waiter {
        void proceed();
    }

    private final Agenda agenda;
    private @Nullable Set<Waiter> waiting;

    WaitingRoom(Agenda agenda) {
        this.agenda = agenda;
    }

    abstract boolean hasRoom();

    /** Says whether there is room. If not, the waiter proceeds when there is. */
    final boolean hasRoomFor(Waiter waiter) {
        if (hasRoom()) {
            return true;
        }
        if (waiting == null) {
            waiting = new LinkedHashSet<>();
        }
        waiting.add(waiter);
        return false;
    }

    final void leave(Waiter waiter) {
        if (waiting != null) {
            waiting.remove(waiter);
        }
    }

    final void roomMayBeFree() {
        if (waiting != null) {
            agenda.add(this);
        }
    }

    @Override
    protected final void run() {
        while (waiting != null && !waiting.isEmpty() && hasRoom()) {
            Waiter next = waiting.iterator().next();
            waiting.remove(next);
            next.proceed();
        }
        if (waiting != null && waiting.isEmpty()) {
            waiting = null;
        }
    }
}

package io.dragoman.kernel.session;

import io.dragoman.kernel.backlog.Lane;
import io.dragoman.kernel.time.Agenda;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Something scarce that takers share. Those that found none wait in line, the more important first, and one that runs
 * out again goes to the back, so a busy feed cannot starve a quiet one of its own importance.
 */
abstract class WaitingRoom extends Agenda.Job {
    /** One that found no room. */
    interface Waiter {
        void proceed();

        default int importance() {
            return Lane.NORMAL_IMPORTANCE;
        }
    }

    private final Agenda agenda;

    // One line for each importance, made when the first has to wait.
    private @Nullable List<Set<Waiter>> lines;

    WaitingRoom(Agenda agenda) {
        this.agenda = agenda;
    }

    abstract boolean hasRoom();

    /** Says whether there is room. If not, the waiter proceeds when there is. */
    final boolean hasRoomFor(Waiter waiter) {
        if (hasRoom()) {
            return true;
        }
        if (lines == null) {
            lines = List.of(new LinkedHashSet<>(0), new LinkedHashSet<>(), new LinkedHashSet<>(0));
        }
        lines.get(waiter.importance()).add(waiter);
        return false;
    }

    final void leave(Waiter waiter) {
        if (lines != null) {
            lines.forEach(line -> line.remove(waiter));
        }
    }

    final boolean hasWaiters() {
        return firstLine() != null;
    }

    final void roomMayBeFree() {
        if (lines != null) {
            agenda.add(this);
        }
    }

    @Override
    protected final void run() {
        for (Set<Waiter> line = firstLine(); line != null && hasRoom(); line = firstLine()) {
            Waiter next = line.iterator().next();
            line.remove(next);
            next.proceed();
        }
        if (!hasWaiters()) {
            lines = null;
        }
    }

    private @Nullable Set<Waiter> firstLine() {
        for (int importance = Lane.IMPORTANCES - 1; lines != null && importance >= 0; importance--) {
            if (!lines.get(importance).isEmpty()) {
                return lines.get(importance);
            }
        }
        return null;
    }
}

package io.dragoman.kernel.destination;

import io.dragoman.kernel.backlog.Storage;
import io.dragoman.kernel.journal.Journal;
import io.dragoman.kernel.time.Agenda;
import io.dragoman.kernel.time.Timers;

/**
 * What every part of one kernel works with.
 *
 * @param memoryBytes the budget for waiting messages, from which the other limits follow
 */
public record Facilities(Journal journal, Storage storage, Timers timers, Agenda agenda, long memoryBytes) {
    /** A limit for one kind of thing that clients can make. */
    public Quota quota(String things) {
        return new Quota(things, 2 * memoryBytes);
    }
}

package io.dragoman.kernel.feed;

import io.dragoman.kernel.backlog.Storage;
import io.dragoman.kernel.journal.Journal;
import io.dragoman.kernel.limit.Budget;
import io.dragoman.kernel.limit.Quota;
import io.dragoman.kernel.policy.Placements;
import io.dragoman.kernel.policy.Policies;
import io.dragoman.kernel.time.Agenda;
import io.dragoman.kernel.time.Timers;
import io.dragoman.kernel.trace.Tracer;
import io.dragoman.kernel.trace.Traffic;

/**
 * What every part of one kernel works with.
 *
 * @param unsettled counts the deliveries that are out with consumers
 * @param indexes counts what feeds remember of message groups and of unique properties
 */
public record Facilities(
        Journal journal,
        Storage storage,
        Timers timers,
        Agenda agenda,
        Policies policies,
        Budget budget,
        Quota unsettled,
        Quota indexes,
        Crowd crowd,
        Placements placements,
        StoreRoom storeRoom,
        Traffic traffic,
        Tracer tracer) {

    public static Facilities of(Journal journal, Timers timers, Policies policies, Budget budget) {
        Placements placements = new Placements(policies);
        Agenda agenda = new Agenda();
        return new Facilities(
                journal,
                new Storage(journal, timers, budget, placements),
                timers,
                agenda,
                policies,
                budget,
                budget.quota("unsettled deliveries"),
                budget.quota("indexes"),
                new Crowd(),
                placements,
                new StoreRoom(journal.space(), agenda),
                new Traffic(),
                new Tracer(timers));
    }
}

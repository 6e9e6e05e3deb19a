package io.dragoman.kernel.upkeep;

import io.dragoman.api.message.Address;
import io.dragoman.kernel.backlog.Storage;
import io.dragoman.kernel.backlog.Transfer;
import io.dragoman.kernel.journal.Journal;
import io.dragoman.kernel.journal.JournalSettings;
import io.dragoman.kernel.journal.JournalThreads;
import io.dragoman.kernel.journal.Placement;
import io.dragoman.kernel.journal.Volumes;
import io.dragoman.kernel.limit.Budget;
import io.dragoman.kernel.limit.HeapShare;
import io.dragoman.kernel.time.Timers;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Function;

/** A journal and its backlogs with no broker on them, worked by the calling thread. It borrows the volumes. */
final class Workbench implements AutoCloseable {
    final Journal journal;
    final Storage storage;
    final Transfer transfer;

    private final Queue<Runnable> tasks = new ArrayDeque<>();

    Workbench(Volumes volumes, JournalSettings settings, Function<Address, Placement> placements) {
        // The clock stands still, so nothing that waits for a timer ever happens.
        Timers timers = new Timers(0);
        journal = new Journal(
                volumes.borrowed(),
                settings,
                JournalThreads.CALLER,
                timers,
                tasks::add,
                problem -> tasks.add(() -> rethrow(problem)));
        journal.stopWaiting();
        HeapShare half = HeapShare.allOf(Runtime.getRuntime().maxMemory()).dividedAmong(2);
        storage = new Storage(journal, timers, new Budget(half), placements);
        transfer = new Transfer(storage);
    }

    /** Runs what has waited for the disk, and throws what went wrong there. */
    void catchUp() {
        while (!tasks.isEmpty()) {
            tasks.remove().run();
        }
    }

    @Override
    public void close() {
        journal.close();
    }

    private static void rethrow(Throwable problem) {
        if (problem instanceof Error error) {
            throw error;
        }
        throw (RuntimeException) problem;
    }
}

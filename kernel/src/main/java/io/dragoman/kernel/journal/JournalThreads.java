package io.dragoman.kernel.journal;

import io.dragoman.kernel.store.Worker;
import java.util.List;
import java.util.concurrent.Executor;

/**
 * Where a journal's disk work is done. Each executor runs its tasks one at a time, in order.
 *
 * @param writer writes and syncs batches
 * @param reader reads messages
 * @param keeper writes checkpoints and retires segments
 * @param stop waits for the tasks that were submitted, and ends the threads
 */
public record JournalThreads(Executor writer, Executor reader, Executor keeper, Runnable stop) {
    /** For a journal that no broker runs on: every call then waits for the disk. */
    public static final JournalThreads CALLER =
            new JournalThreads(Runnable::run, Runnable::run, Runnable::run, () -> {});

    /** Three threads of the journal's own. */
    public static JournalThreads start() {
        Worker writer = new Worker("dragoman-journal");
        Worker reader = new Worker("dragoman-reader");
        Worker keeper = new Worker("dragoman-keeper");
        // The reader submits to the keeper, so it ends first.
        return new JournalThreads(
                writer, reader, keeper, () -> List.of(writer, reader, keeper).forEach(Worker::finish));
    }
}

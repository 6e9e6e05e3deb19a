package io.dragoman.kernel.journal;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Where a journal's disk work is done. Each executor runs its tasks one at a time, in order.
 *
 * @param writer writes and syncs batches
 * @param reader reads messages and retires segments; sharing a thread keeps a segment until its reads are done
 * @param preparer fills spare segments
 * @param stop waits for the tasks that were submitted, and ends the threads
 */
public record JournalThreads(Executor writer, Executor reader, Executor preparer, Runnable stop) {
    /** Three threads of the journal's own, each started by its first task. */
    public static JournalThreads start() {
        ExecutorService writer = thread("dragoman-journal");
        ExecutorService reader = thread("dragoman-reader");
        ExecutorService preparer = thread("dragoman-preparer");
        // The writer submits to the preparer, so it ends first.
        return new JournalThreads(
                writer,
                reader,
                preparer,
                () -> List.of(writer, reader, preparer).forEach(JournalThreads::finish));
    }

    private static ExecutorService thread(String name) {
        return Executors.newSingleThreadExecutor(task -> {
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            return thread;
        });
    }

    // It is never interrupted: that would close a file in the middle of a write.
    private static void finish(ExecutorService thread) {
        if (!thread.isShutdown()) {
            CompletableFuture.runAsync(thread::shutdown, thread).join();
        }
    }
}

package io.dragoman.kernel.store;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A thread for disk work, started by its first task. It runs its tasks one at a time, in order. */
public final class Worker implements Executor {
    private final ExecutorService thread;

    public Worker(String name) {
        thread = Executors.newSingleThreadExecutor(task -> {
            Thread made = new Thread(task, name);
            made.setDaemon(true);
            return made;
        });
    }

    @Override
    public void execute(Runnable task) {
        thread.execute(task);
    }

    /** Waits for the tasks so far, and ends the thread. It never interrupts: that would close a file in mid-write. */
    public void finish() {
        if (!thread.isShutdown()) {
            CompletableFuture.runAsync(thread::shutdown, thread).join();
        }
    }
}

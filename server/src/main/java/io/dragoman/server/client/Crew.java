package io.dragoman.server.client;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** The connections of one run and the threads that work them. Confined to the thread that makes it. */
final class Crew implements AutoCloseable {
    private final List<StompConnection> connections = new ArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final CompletionService<Boolean> outcomes = new ExecutorCompletionService<>(threads);
    private int working;

    interface Job {
        void run() throws IOException, InterruptedException;
    }

    List<StompConnection> connect(Endpoint endpoint, int count) throws IOException {
        while (connections.size() < count) {
            connections.add(StompConnection.open(endpoint));
        }
        return connections;
    }

    void start(Job job) {
        Callable<Boolean> task = () -> {
            job.run();
            return true;
        };
        Future<Boolean> unused = outcomes.submit(task); // await takes it from outcomes
        working++;
    }

    /** Returns when all jobs have, or throws what the first to fail threw. Meanwhile it often runs the watcher. */
    void await(Runnable watcher) throws IOException {
        try {
            while (working > 0) {
                Future<Boolean> outcome = outcomes.poll(250, TimeUnit.MILLISECONDS);
                if (outcome == null) {
                    watcher.run();
                } else {
                    outcome.get();
                    working--;
                }
            }
        } catch (ExecutionException failed) {
            if (failed.getCause() instanceof IOException cause) {
                throw cause;
            }
            throw failed.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(failed);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    @Override
    public void close() throws IOException {
        threads.shutdownNow();
        for (StompConnection connection : connections) {
            connection.close();
        }
    }
}

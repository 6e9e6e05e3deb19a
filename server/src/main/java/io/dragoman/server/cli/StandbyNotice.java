package io.dragoman.server.cli;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Says that the broker stands by, and lets a signal end that wait cleanly. Close it once the start is over. */
final class StandbyNotice implements AutoCloseable {
    /** A standby that has just taken over may recover for long, and can be stopped anywhere in that. */
    private static final long PATIENCE_SECONDS = 5;

    private final CompletableFuture<Boolean> over = new CompletableFuture<>();
    private volatile boolean stopping;
    private boolean announced;

    /** For the starting thread. */
    boolean keepWaiting(String place) {
        if (!announced) {
            announced = true;
            Runtime.getRuntime().addShutdownHook(new Thread(this::stop, "dragoman-shutdown"));
            System.out.println("Dragoman standby: waiting for " + place + ", which another broker has");
        }
        return !stopping;
    }

    @Override
    public void close() {
        over.complete(true);
    }

    private void stop() {
        stopping = true;
        over.completeOnTimeout(false, PATIENCE_SECONDS, TimeUnit.SECONDS).join();
    }
}

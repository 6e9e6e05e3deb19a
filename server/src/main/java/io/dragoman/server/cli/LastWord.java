package io.dragoman.server.cli;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** What a command does once at its end, whether it finishes, fails or is stopped by Ctrl-C. */
final class LastWord implements AutoCloseable {
    private final AtomicBoolean said = new AtomicBoolean();
    private final CountDownLatch ending = new CountDownLatch(1);
    private final Runnable action;

    private LastWord(Runnable action) {
        this.action = action;
    }

    static LastWord of(Runnable action) {
        LastWord word = new LastWord(action);
        Runtime.getRuntime().addShutdownHook(new Thread(word::close, "dragoman-last-word"));
        return word;
    }

    /** Whether Ctrl-C has come, or comes within this time. */
    boolean endsWithin(long millis) throws InterruptedException {
        return ending.await(millis, TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        ending.countDown();
        if (!said.getAndSet(true)) {
            action.run();
        }
    }
}

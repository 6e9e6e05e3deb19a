package io.dragoman.server.cli;

import java.util.concurrent.atomic.AtomicBoolean;

/** What a command does once at its end, whether it finishes, fails or is stopped by Ctrl-C. */
final class LastWord implements AutoCloseable {
    private final AtomicBoolean said = new AtomicBoolean();
    private final Runnable action;

    private LastWord(Runnable action) {
        this.action = action;
    }

    static LastWord of(Runnable action) {
        LastWord word = new LastWord(action);
        Runtime.getRuntime().addShutdownHook(new Thread(word::close, "dragoman-last-word"));
        return word;
    }

    /** Whether Ctrl-C has come first. */
    boolean isSaid() {
        return said.get();
    }

    @Override
    public void close() {
        if (!said.getAndSet(true)) {
            action.run();
        }
    }
}

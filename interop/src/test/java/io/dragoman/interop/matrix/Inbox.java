package io.dragoman.interop.matrix;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;

/**
 * The messages of one subscription.
 *
 * @param destination in the client's own spelling
 * @param source waits {@link Client#PATIENCE_SECONDS} for the next one, and gives null if none comes
 */
record Inbox(String destination, Callable<Letter> source) {
    /** For a library that calls back. */
    static Inbox of(String destination, BlockingQueue<Letter> arrivals) {
        return new Inbox(destination, () -> arrivals.poll(Client.PATIENCE_SECONDS, SECONDS));
    }

    Letter next() throws Exception {
        Letter letter = source.call();
        assertThat(letter).as("a message from %s", destination).isNotNull();
        return letter;
    }
}

package io.dragoman.kernel.destination;

import io.dragoman.api.message.Message;
import io.dragoman.kernel.feed.Feed;
import io.dragoman.kernel.feed.Room;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The part that a {@link Plan} has only if it has met a transformer. */
final class Transforming {
    /** The routes that the message could not take, each to become a dead letter. */
    final List<Failure> failures = new ArrayList<>(0);

    /** Where the send waits for a transformer to be installed, if it does. */
    @Nullable
    Room awaited;

    /** The form of the message that asked for a failure notice, if the sender's own did not. */
    @Nullable
    Message notifying;

    /** Whether the planner is on its way from an address that a transformer chose. */
    boolean readdressed;

    /** The queue, if it exists yet, is where the dead letter will go. */
    record Failure(Untransformed cause, @Nullable Feed queue) {}

    boolean lacksTransformer() {
        return failures.stream().anyMatch(failure -> failure.cause.missing);
    }

    /** Routes that differ only in their selectors or options leave one letter, since a retry takes them all. */
    void add(Untransformed cause, @Nullable Feed queue) {
        boolean repeat = failures.stream()
                .map(Failure::cause)
                .anyMatch(earlier -> earlier.forward.key().equals(cause.forward.key())
                        && earlier.message.address().equals(cause.message.address()));
        if (!repeat) {
            failures.add(new Failure(cause, queue));
        }
    }
}

package io.dragoman.kernel.destination;

import io.dragoman.kernel.backlog.Storage;
import io.dragoman.kernel.journal.Catalog;
import org.jspecify.annotations.Nullable;

/** Makes the feeds of topic subscriptions. */
public final class FeedFactory {
    private final Facilities facilities;
    private final DeadLetters deadLetters;

    FeedFactory(Facilities facilities, DeadLetters deadLetters) {
        this.facilities = facilities;
        this.deadLetters = deadLetters;
    }

    /** With a catalog item the feed is durable, and starts with whatever was recovered for that item. */
    public Feed subscription(String name, Catalog.@Nullable Item item) {
        Storage storage = facilities.storage();
        return new Feed(
                name,
                null,
                item == null ? storage.transientBacklog() : storage.durableBacklog(item),
                facilities,
                deadLetters);
    }
}

package io.dragoman.kernel;

import io.dragoman.api.message.Address;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What operators may ask a kernel, from any thread. Answers complete on the kernel's thread. */
public interface Inspector {
    /** At most {@code limit} queues whose names sort after {@code after}, in order. */
    CompletableFuture<List<QueueStatus>> queues(@Nullable String after, int limit);

    CompletableFuture<Optional<QueueStatus>> queue(String name);

    /** Like {@link #queues}, for the topics that were created or are in use. */
    CompletableFuture<List<TopicStatus>> topics(@Nullable String after, int limit);

    CompletableFuture<Optional<TopicStatus>> topic(String name);

    /** Creates a destination to stay, and says whether it was new. It completes once on disk, or fails with {@link Refused}. */
    CompletableFuture<Boolean> create(Address address);

    /** Like {@link #create}, but deletes a destination and says whether there was one. */
    CompletableFuture<Boolean> delete(Address address);

    /** Removes all that waits in a queue, and completes with how many that was once it is on disk. */
    CompletableFuture<Long> purge(String queue);

    CompletableFuture<StoreStatus> store(int maxHoldings);

    /** Why the store is unavailable, or null if it is not. */
    @Nullable
    String outage();

    /**
     * One queue. Its counters start at zero when the broker does.
     *
     * @param depth all that is unacknowledged, in flight too
     */
    record QueueStatus(
            String name,
            long depth,
            long inFlight,
            int consumers,
            long enqueued,
            long acknowledged,
            long expired,
            long discarded) {}

    /**
     * One topic, and the subscriptions that match it.
     *
     * @param held the messages that wait for a first subscription
     */
    record TopicStatus(String name, long published, long held, List<SubscriptionStatus> subscriptions) {}

    /**
     * One subscription, over all the topics that it matches.
     *
     * @param matched the messages that wait for a consumer
     */
    record SubscriptionStatus(
            String name, boolean durable, int consumers, long inFlight, long matched, long discarded, boolean slow) {}
}

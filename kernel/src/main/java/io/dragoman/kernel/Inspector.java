package io.dragoman.kernel;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.kernel.destination.ClientName;
import io.dragoman.kernel.session.SessionRegister;
import io.dragoman.kernel.trace.Flow;
import io.dragoman.kernel.trace.Tracer;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What operators may ask a kernel, from any thread. Answers complete on the kernel's thread. */
public interface Inspector {
    /** At most {@code limit} queues whose names sort after {@code after} and pass the test, in order. */
    CompletableFuture<List<QueueStatus>> queues(@Nullable String after, Predicate<String> names, int limit);

    default CompletableFuture<List<QueueStatus>> queues(@Nullable String after, int limit) {
        return queues(after, any -> true, limit);
    }

    CompletableFuture<Optional<QueueStatus>> queue(String name);

    /** Like {@link #queues}, for the topics that were created or are in use. */
    CompletableFuture<List<TopicStatus>> topics(@Nullable String after, Predicate<String> names, int limit);

    default CompletableFuture<List<TopicStatus>> topics(@Nullable String after, int limit) {
        return topics(after, any -> true, limit);
    }

    CompletableFuture<Optional<TopicStatus>> topic(String name);

    /** Creates a destination to stay, and says whether it was new. It completes once on disk, or fails with {@link Refused}. */
    CompletableFuture<Boolean> create(Address address);

    /** Like {@link #create}, but deletes a destination and says whether there was one. */
    CompletableFuture<Boolean> delete(Address address);

    /** Removes all that waits in a queue, and completes with how many that was once it is on disk. */
    CompletableFuture<Long> purge(String queue);

    /** Stops or resumes a queue's deliveries, and completes once that is on disk. */
    CompletableFuture<Optional<QueueStatus>> pause(String queue, boolean paused);

    /** At most {@code limit} subscriptions whose ids are higher than this one and that pass the test, oldest first. */
    CompletableFuture<List<SubscriptionStatus>> subscriptions(
            long afterId, Predicate<SubscriptionStatus> wanted, int limit);

    CompletableFuture<Boolean> deleteSubscription(long id);

    CompletableFuture<List<SessionRegister.Status>> sessions(
            @Nullable ClientName after, Predicate<String> ids, int limit);

    CompletableFuture<Boolean> deleteSession(ClientName name);

    /** The totals, with at most this many queues and as many subscriptions in detail. */
    CompletableFuture<Census> census(int samples);

    CompletableFuture<Flow> flow();

    /** Works with the tracer, which the function must not keep. It may fail with {@link Refused}. */
    <T> CompletableFuture<T> withTracer(Function<Tracer, T> work);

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
            long discarded,
            long bytes,
            boolean paused) {}

    /**
     * One topic, and the subscriptions that match it.
     *
     * @param held the messages that wait for a first subscription
     * @param subscriptions at most 100 of them
     */
    record TopicStatus(
            String name, long published, long held, int subscriptionCount, List<SubscriptionStatus> subscriptions) {}

    /**
     * One subscription, over all the topics that it matches.
     *
     * @param id it changes at a restart
     * @param topics at most 10 of its patterns
     * @param matched the messages that wait for a consumer
     */
    record SubscriptionStatus(
            long id,
            String name,
            List<AddressPattern> topics,
            boolean durable,
            int consumers,
            long inFlight,
            long matched,
            long enqueued,
            long acknowledged,
            long expired,
            long discarded,
            boolean slow) {}
}

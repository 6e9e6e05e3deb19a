package io.dragoman.kernel;

import io.dragoman.api.message.Address;
import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.destination.Destinations;
import io.dragoman.kernel.destination.Interest;
import io.dragoman.kernel.feed.Counters;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.feed.Feed;
import io.dragoman.kernel.limit.Refused;
import io.dragoman.kernel.session.Sessions;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers operators with copies of the kernel's state, each made in one turn. */
final class KernelInspector implements Inspector {
    private final Destinations destinations;
    private final Sessions sessions;
    private final Facilities facilities;
    private final Executor kernel;

    KernelInspector(Destinations destinations, Sessions sessions, Facilities facilities, Executor kernel) {
        this.sessions = sessions;
        this.facilities = facilities;
        this.destinations = destinations;
        this.kernel = kernel;
    }

    @Override
    public CompletableFuture<List<QueueStatus>> queues(@Nullable String after, int limit) {
        return ask(() -> destinations.queues().after(after).stream()
                .limit(limit)
                .map(KernelInspector::queueStatus)
                .toList());
    }

    @Override
    public CompletableFuture<Optional<QueueStatus>> queue(String name) {
        return ask(() -> Optional.ofNullable(destinations.queues().find(name)).map(KernelInspector::queueStatus));
    }

    @Override
    public CompletableFuture<List<TopicStatus>> topics(@Nullable String after, int limit) {
        return ask(() ->
                destinations
                        .topics()
                        .first(topic -> after == null || topic.name().compareTo(after) > 0, limit)
                        .stream()
                        .map(this::topicStatus)
                        .toList());
    }

    @Override
    public CompletableFuture<Optional<TopicStatus>> topic(String name) {
        Address topic;
        try {
            topic = Address.topic(name);
        } catch (IllegalArgumentException noName) {
            return CompletableFuture.completedFuture(Optional.empty());
        }
        return ask(() -> Optional.of(topic).filter(destinations::exists).map(this::topicStatus));
    }

    @Override
    public CompletableFuture<Boolean> create(Address address) {
        return change(address, () -> destinations.create(address));
    }

    @Override
    public CompletableFuture<Boolean> delete(Address address) {
        return change(address, () -> {
            boolean exists = destinations.exists(address);
            if (exists) {
                sessions.delete(address);
            }
            return exists;
        });
    }

    @Override
    public CompletableFuture<Long> purge(String queue) {
        CompletableFuture<Long> answer = new CompletableFuture<>();
        kernel.execute(() -> {
            Feed feed = destinations.queues().find(queue);
            long purged = feed == null ? 0 : feed.purge();
            facilities.journal().afterSync(() -> answer.complete(purged));
        });
        return answer;
    }

    @Override
    public CompletableFuture<StoreStatus> store(int maxHoldings) {
        return ask(() -> StoreStatus.of(facilities, maxHoldings));
    }

    @Override
    public @Nullable String outage() {
        return facilities.journal().outage();
    }

    // Not through ask: a fault here may have left the state half changed, and must stop the kernel.
    private CompletableFuture<Boolean> change(Address address, BooleanSupplier change) {
        if (address.isTemporary()) {
            return CompletableFuture.failedFuture(new Refused(
                    Refusal.Reason.NOT_ALLOWED, "a temporary destination comes and goes with its connection"));
        }
        CompletableFuture<Boolean> answer = new CompletableFuture<>();
        kernel.execute(() -> {
            try {
                boolean changed = change.getAsBoolean();
                facilities.journal().afterSync(() -> answer.complete(changed));
            } catch (Refused refused) {
                answer.completeExceptionally(refused);
            }
        });
        return answer;
    }

    private <T> CompletableFuture<T> ask(Supplier<T> question) {
        return CompletableFuture.supplyAsync(question, kernel);
    }

    private TopicStatus topicStatus(Address topic) {
        List<SubscriptionStatus> subscriptions = destinations.interests().matching(topic).stream()
                .map(Interest::feed)
                .distinct()
                .map(KernelInspector::subscriptionStatus)
                .toList();
        return new TopicStatus(
                topic.name(),
                destinations.junctions().published(topic),
                destinations.unclaimed().size(topic),
                subscriptions);
    }

    private static QueueStatus queueStatus(Feed queue) {
        Counters counters = queue.counters();
        return new QueueStatus(
                queue.name(),
                queue.backlog().size(),
                counters.inFlight(),
                queue.takerCount(),
                counters.enqueued(),
                counters.acknowledged(),
                counters.expired(),
                counters.discarded());
    }

    private static SubscriptionStatus subscriptionStatus(Feed feed) {
        Counters counters = feed.counters();
        return new SubscriptionStatus(
                feed.name(),
                feed.backlog().isDurable(),
                feed.takerCount(),
                counters.inFlight(),
                feed.backlog().size() - counters.inFlight(),
                counters.discarded(),
                feed.isSlow());
    }
}

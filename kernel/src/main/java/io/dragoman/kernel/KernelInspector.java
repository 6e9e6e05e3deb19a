package io.dragoman.kernel;

import io.dragoman.api.message.Address;
import io.dragoman.kernel.destination.Counters;
import io.dragoman.kernel.destination.Destinations;
import io.dragoman.kernel.destination.Feed;
import io.dragoman.kernel.destination.Interest;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers operators with copies of the kernel's state, each made in one turn. */
final class KernelInspector implements Inspector {
    private final Destinations destinations;
    private final Executor kernel;

    KernelInspector(Destinations destinations, Executor kernel) {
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
        return ask(() -> {
            TreeSet<String> page = new TreeSet<>();
            Consumer<Address> consider = address -> {
                if (!address.isQueue() && (after == null || address.name().compareTo(after) > 0)) {
                    page.add(address.name());
                    if (page.size() > limit) {
                        page.pollLast();
                    }
                }
            };
            destinations.junctions().addresses().forEach(consider);
            destinations.interests().forEachNamedTopic(consider);
            return page.stream().map(Address::topic).map(this::topicStatus).toList();
        });
    }

    @Override
    public CompletableFuture<Optional<TopicStatus>> topic(String name) {
        Address topic;
        try {
            topic = Address.topic(name);
        } catch (IllegalArgumentException noName) {
            return CompletableFuture.completedFuture(Optional.empty());
        }
        return ask(() -> {
            boolean known = destinations.junctions().addresses().contains(topic)
                    || destinations.interests().isNamed(topic);
            return known ? Optional.of(topicStatus(topic)) : Optional.empty();
        });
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
        return new TopicStatus(topic.name(), destinations.junctions().published(topic), subscriptions);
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
                counters.expired());
    }

    private static SubscriptionStatus subscriptionStatus(Feed feed) {
        Counters counters = feed.counters();
        return new SubscriptionStatus(
                feed.name(),
                feed.backlog().isDurable(),
                feed.takerCount(),
                counters.inFlight(),
                feed.backlog().size() - counters.inFlight(),
                counters.discarded());
    }
}

package io.dragoman.kernel.session;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.access.Right;
import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.advanced.Watcher;
import io.dragoman.kernel.destination.ClientName;
import io.dragoman.kernel.destination.Destinations;
import io.dragoman.kernel.destination.Interests;
import io.dragoman.kernel.destination.Temporaries;
import io.dragoman.kernel.destination.VirtualTopics;
import io.dragoman.kernel.feed.Feed;
import io.dragoman.kernel.limit.Refused;
import io.dragoman.kernel.selector.Selector;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One connection's consumers. A request for one that was refused or has ended is answered and does nothing. */
final class ClientConsumers {
    private static final int CONSUMER_BYTES = 600;

    private static final int MAX_SOURCES = 1000;

    private final Destinations destinations;
    private final Client client;
    private final ClientName name;
    private final Map<ConsumerProxy, Reading> readings = new LinkedHashMap<>();

    ClientConsumers(Destinations destinations, Client client, ClientName name) {
        this.destinations = destinations;
        this.client = client;
        this.name = name;
    }

    Due start(ConsumerProxy proxy, ConsumerOptions options, @Nullable Selector selector) {
        List<AddressPattern> sources = Stream.concat(Stream.of(options.source()), options.furtherSources().stream())
                .distinct()
                .toList();
        check(options, sources);
        List<AddressPattern> wildcards = sources.stream()
                .filter(source -> source.kind() == Address.Kind.QUEUE && VirtualTopics.queueFor(source) == null)
                .toList();
        ClientConsumer consumer =
                new ClientConsumer(client, proxy, options, selector, sources.size() > 1 || !wildcards.isEmpty());
        Reading reading = new Reading(consumer, sources, wildcards, cost(options, sources));
        destinations.subscriptionQuota().require(reading.bytes);
        destinations.subscriptionQuota().take(reading.bytes);
        readings.put(proxy, reading);
        try {
            for (AddressPattern source : sources) {
                if (source.kind() == Address.Kind.TOPIC) {
                    consumer.tap(
                            destinations
                                    .subscriptions()
                                    .join(
                                            source,
                                            options,
                                            selector,
                                            name,
                                            client.peer(),
                                            client.gatekeeper().identity()),
                            true);
                } else if (!wildcards.contains(source)) {
                    consumer.tap(destinations.queues().obtain(source), true);
                }
            }
        } catch (Refused refused) {
            close(proxy, Settlement.RELEASE, 0, false);
            throw refused;
        }
        for (AddressPattern wildcard : wildcards) {
            destinations
                    .queues()
                    .matching(wildcard, null)
                    .forEach(queue -> reading.created(requireNonNull(queue.queue())));
            destinations.announcements().watch(wildcard, reading);
        }
        return Due.afterSyncIf(
                consumer.feeds().stream().anyMatch(feed -> feed.backlog().isDurable()));
    }

    void allow(ConsumerProxy proxy, long totalDeliveries) {
        Reading reading = readings.get(proxy);
        if (reading != null) {
            reading.consumer.allow(totalDeliveries);
        }
    }

    Due drain(ConsumerProxy proxy, Reply reply) {
        Reading reading = readings.get(proxy);
        if (reading == null) {
            return Due.NOW;
        }
        reading.consumer.drain(reply);
        return Due.LATER;
    }

    /** It is lost if it goes with its connection. */
    Due close(ConsumerProxy proxy, Settlement unsettled, long deliveriesSeen, boolean lost) {
        Reading reading = readings.remove(proxy);
        if (reading == null) {
            return Due.NOW;
        }
        reading.wildcards.forEach(wildcard -> destinations.announcements().unwatch(wildcard, reading));
        destinations.subscriptionQuota().give(reading.bytes);
        reading.consumer.close(unsettled, deliveriesSeen);
        reading.consumer.feeds().forEach(feed -> destinations.subscriptions().leave(feed, lost));
        return Due.AFTER_SYNC;
    }

    void closeAll(long deliveriesSeen) {
        new LinkedHashMap<>(readings)
                .forEach((proxy, reading) ->
                        close(proxy, reading.consumer.options().abandoned(), deliveriesSeen, true));
    }

    void end(ConsumerProxy proxy, Refusal why) {
        close(proxy, Settlement.RELEASE, 0, false);
        client.outbox().notice(() -> proxy.ended(why));
    }

    int count() {
        return readings.size();
    }

    /** Ends those that read anything which the client may no longer receive. */
    void endForbidden() {
        new LinkedHashMap<>(readings).forEach((proxy, reading) -> {
            try {
                reading.sources.forEach(client.gatekeeper()::checkReceive);
                for (Feed feed : reading.consumer.feeds()) {
                    Address queue = feed.queue();
                    if (queue != null) {
                        client.gatekeeper().checkReceive(AddressPattern.exactly(queue));
                    }
                }
            } catch (Refused refused) {
                end(proxy, refused.refusal());
            }
        });
    }

    private void check(ConsumerOptions options, List<AddressPattern> sources) {
        if (sources.size() > MAX_SOURCES) {
            throw new Refused(Refusal.Reason.LIMIT, "a consumer has at most " + MAX_SOURCES + " sources");
        }
        if (options.name() != null && sources.size() > 1) {
            throw new Refused(
                    Refusal.Reason.UNSUPPORTED, "a named subscription has one source, which may be a pattern");
        }
        sources.forEach(client.gatekeeper()::checkReceive);
        client.requireRoomToSubscribe();
        sources.forEach(source -> destinations.temporaries().requireReadable(source, client));
        if (options.durable() && Temporaries.isTemporary(options.source())) {
            throw new Refused(Refusal.Reason.INVALID, "a temporary destination cannot have a durable subscription");
        }
    }

    private static long cost(ConsumerOptions options, List<AddressPattern> sources) {
        return CONSUMER_BYTES + sources.stream().mapToLong(Interests::cost).sum() + Selector.cost(options.selector());
    }

    /** A consumer, and its watch for new queues that match. */
    private final class Reading implements Watcher {
        final ClientConsumer consumer;
        final List<AddressPattern> sources;
        final List<AddressPattern> wildcards;
        final long bytes;

        Reading(ClientConsumer consumer, List<AddressPattern> sources, List<AddressPattern> wildcards, long bytes) {
            this.sources = sources;
            this.consumer = consumer;
            this.wildcards = wildcards;
            this.bytes = bytes;
        }

        @Override
        public void created(Address queue) {
            // A wildcard may match a virtual topic's queue, which takes a further right.
            if (client.gatekeeper().may(Right.RECEIVE, queue)) {
                consumer.tap(destinations.queues().obtain(queue), false);
            }
        }

        @Override
        public void deleted(Address queue) {
            // Its tap has been ended with it.
        }
    }
}

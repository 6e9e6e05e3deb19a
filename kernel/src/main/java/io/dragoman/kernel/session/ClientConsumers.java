package io.dragoman.kernel.session;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Settlement;
import io.dragoman.kernel.destination.ClientName;
import io.dragoman.kernel.destination.Destinations;
import io.dragoman.kernel.destination.Feed;
import io.dragoman.kernel.destination.Refused;
import io.dragoman.kernel.destination.Temporaries;
import io.dragoman.kernel.selector.Selector;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One connection's consumers. A request for one that was refused or has ended is answered and does nothing. */
final class ClientConsumers {
    private final Destinations destinations;
    private final Client client;
    private final ClientName name;
    private final Map<ConsumerProxy, ClientConsumer> consumers = new LinkedHashMap<>();

    ClientConsumers(Destinations destinations, Client client, ClientName name) {
        this.destinations = destinations;
        this.client = client;
        this.name = name;
    }

    Due start(ConsumerProxy proxy, ConsumerOptions options, @Nullable Selector selector) {
        AddressPattern source = options.source();
        destinations.temporaries().requireReadable(source, client);
        if (options.durable() && Temporaries.isTemporary(source)) {
            throw new Refused(Refusal.Reason.INVALID, "a temporary destination cannot have a durable subscription");
        }
        // A topic's selector decides what enters the subscription, and a queue's what this consumer takes from it.
        boolean queue = source.kind() == Address.Kind.QUEUE;
        Feed feed = queue
                ? destinations.queues().obtain(source)
                : destinations.subscriptions().join(options, selector, name);
        ClientConsumer consumer = new ClientConsumer(
                feed, queue ? selector : null, proxy, options, client.outbox(), why -> end(proxy, why));
        consumers.put(proxy, consumer);
        feed.attach(consumer);
        return Due.afterSyncIf(feed.backlog().isDurable());
    }

    void allow(ConsumerProxy proxy, long totalDeliveries) {
        ClientConsumer consumer = consumers.get(proxy);
        if (consumer != null) {
            consumer.allow(totalDeliveries);
        }
    }

    Due drain(ConsumerProxy proxy, Reply reply) {
        ClientConsumer consumer = consumers.get(proxy);
        if (consumer == null) {
            return Due.NOW;
        }
        consumer.drain(reply);
        return Due.LATER;
    }

    Due close(ConsumerProxy proxy, Settlement unsettled, long deliveriesSeen) {
        ClientConsumer consumer = consumers.remove(proxy);
        if (consumer == null) {
            return Due.NOW;
        }
        consumer.close(unsettled, deliveriesSeen);
        destinations.subscriptions().leave(consumer.feed());
        return Due.AFTER_SYNC;
    }

    void closeAll(long deliveriesSeen) {
        new LinkedHashMap<>(consumers)
                .forEach((proxy, consumer) -> close(proxy, consumer.options().abandoned(), deliveriesSeen));
    }

    /** Ends the consumers of exactly this destination. */
    void endReadersOf(Address address, Refusal why) {
        for (var entry : List.copyOf(consumers.entrySet())) {
            if (address.equals(entry.getValue().options().source().exactAddress())) {
                end(entry.getKey(), why);
            }
        }
    }

    private void end(ConsumerProxy proxy, Refusal why) {
        close(proxy, Settlement.RELEASE, 0);
        client.outbox().notice(() -> proxy.ended(why));
    }
}

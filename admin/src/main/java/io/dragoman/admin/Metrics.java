package io.dragoman.admin;

import io.dragoman.kernel.Census;
import io.dragoman.kernel.Inspector;
import io.dragoman.kernel.StoreStatus;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Which metrics there are. They are made from a snapshot when they are asked for, so no message ever meets Micrometer, and
 * a broker that is never scraped does not load it. Confined to the admin port's worker.
 */
final class Metrics {
    static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

    /** How many queues, and how many subscriptions, have series of their own. */
    static final int MAX_NAMED = 100;

    private final Meters meters = new Meters();

    String scrape(Backstage broker, Census census, StoreStatus store) {
        describeMessages(census);
        describeStore(store, broker.host().maxStoreBytes());
        describeProcess(broker);
        describePlugins(broker.host());
        census.someQueues().forEach(this::describe);
        census.someSubscriptions().forEach(this::describe);
        return meters.scrape();
    }

    private void describeMessages(Census census) {
        census.received()
                .forEach((protocol, count) ->
                        meters.counter("messages.received", "Messages that clients sent", count, "protocol", protocol));
        census.delivered()
                .forEach((protocol, count) ->
                        meters.counter("messages.delivered", "Deliveries to clients", count, "protocol", protocol));
        meters.counter("messages.acknowledged", "Deliveries that were accepted", census.acknowledged());
        meters.counter("messages.expired", "Messages whose time ran out", census.expired());
        meters.counter("messages.discarded", "Messages that were dropped undelivered", census.discarded());
        meters.counter("messages.dead.lettered", "Messages that were given up", census.deadLettered());
        meters.counter("messages.unmatched", "Messages that reached nothing", census.unmatched());
        meters.gauge("backlog.messages", "Unacknowledged messages in all queues and subscriptions", census.backlog());
        meters.gauge("in.flight.messages", "Deliveries that are not settled", census.inFlight());
        meters.gauge("queues", "Queues that exist", census.queues());
        meters.gauge("subscriptions", "Topic subscriptions that exist", census.subscriptions());
        meters.gauge("slow.subscriptions", "Subscriptions that are not keeping up", census.slowSubscriptions());
    }

    private void describeStore(StoreStatus store, @Nullable Long maxBytes) {
        meters.gauge("store.used.bytes", "What the store holds", store.usedBytes());
        meters.gauge("store.live.bytes", "How much of the store is still needed", store.liveBytes());
        meters.gauge("store.full", "1 while senders are held back for lack of room", store.full() ? 1 : 0);
        meters.gauge("store.available", "0 while the store cannot be reached", store.outage() == null ? 1 : 0);
        if (maxBytes != null) {
            meters.gauge("store.max.bytes", "The store's max_size", maxBytes);
        }
    }

    private void describeProcess(Backstage broker) {
        Map<String, Long> connections = new TreeMap<>(broker.host().connectionsByProtocol());
        broker.host()
                .plugins()
                .forEach(plugin -> plugin.protocols().forEach(name -> connections.putIfAbsent(name, 0L)));
        connections.forEach(
                (protocol, count) -> meters.gauge("connections", "Open connections", count, "protocol", protocol));
        Runtime runtime = Runtime.getRuntime();
        meters.gauge(
                "heap.used.bytes", "The heap in use, garbage included", runtime.totalMemory() - runtime.freeMemory());
        meters.gauge("heap.max.bytes", "The limit of the heap", runtime.maxMemory());
        meters.gauge("start.time.seconds", "When the broker started, in epoch seconds", broker.startedAt() / 1000);
    }

    private void describePlugins(AdminHost host) {
        long failed =
                host.plugins().stream().filter(plugin -> plugin.error() != null).count();
        meters.gauge("plugins.failed", "Jars that are listed as failed", failed);
        // The plugin a with b_c, and a_b with c, would give one name, which would fail the whole scrape.
        Set<String> names = new HashSet<>();
        for (AdminHost.Reading reading : host.pluginMetrics()) {
            if (!names.add(reading.name())) {
                continue;
            }
            if (reading.isCounter()) {
                meters.counter("plugin." + reading.name(), reading.help(), reading.value());
            } else {
                meters.gauge("plugin." + reading.name(), reading.help(), reading.value());
            }
        }
    }

    private void describe(Inspector.QueueStatus queue) {
        String[] labels = {"queue", queue.name()};
        meters.gauge("queue.depth", "Unacknowledged messages", queue.depth(), labels);
        meters.gauge("queue.in.flight", "Deliveries that are not settled", queue.inFlight(), labels);
        meters.gauge("queue.consumers", "Attached consumers", queue.consumers(), labels);
        meters.counter("queue.enqueued", "Messages that entered", queue.enqueued(), labels);
        meters.counter("queue.acknowledged", "Messages that were accepted", queue.acknowledged(), labels);
        meters.counter("queue.expired", "Messages whose time ran out", queue.expired(), labels);
        meters.counter("queue.discarded", "Messages that were dropped", queue.discarded(), labels);
    }

    private void describe(Inspector.SubscriptionStatus subscription) {
        String topic = subscription.topics().isEmpty()
                ? ""
                : subscription.topics().get(0).name();
        String[] labels = {"subscription", subscription.name(), "topic", topic};
        meters.gauge("subscription.matched", "Messages that wait for a consumer", subscription.matched(), labels);
        meters.gauge("subscription.in.flight", "Deliveries that are not settled", subscription.inFlight(), labels);
        meters.gauge("subscription.consumers", "Attached consumers", subscription.consumers(), labels);
        meters.gauge("subscription.slow", "1 while it is not keeping up", subscription.slow() ? 1 : 0, labels);
        meters.counter("subscription.discarded", "Messages that were dropped", subscription.discarded(), labels);
    }
}

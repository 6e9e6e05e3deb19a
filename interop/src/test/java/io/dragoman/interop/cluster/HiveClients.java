package io.dragoman.interop.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.hivemq.client.mqtt.MqttGlobalPublishFilter;
import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.lifecycle.MqttClientDisconnectedContext;
import com.hivemq.client.mqtt.mqtt5.Mqtt5AsyncClient;
import com.hivemq.client.mqtt.mqtt5.Mqtt5Client;
import com.hivemq.client.mqtt.mqtt5.lifecycle.Mqtt5ClientConnectedContext;
import io.dragoman.interop.support.Broker;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/**
 * MQTT 5 devices at QoS 2, with lasting sessions. The library reconnects and takes up each exchange where it was, so every
 * message must come exactly once.
 */
final class HiveClients implements AutoCloseable {
    private static final int BATCH = 2;
    private static final long RECONNECT_MILLIS = 100;

    private final Doors doors;
    private final Receiver receiver;
    private volatile boolean closed;

    HiveClients(Doors doors, Receiver receiver) {
        this.doors = doors;
        this.receiver = receiver;
    }

    Worker.Visit publisher(Map<Ledger, String> topics, BooleanSupplier hasRoom) {
        Mqtt5AsyncClient client = client("hive-publisher");
        connect(client);
        return worker -> {
            while (worker.goesOnAfterRest()) {
                List<CompletableFuture<?>> answers = new ArrayList<>();
                if (hasRoom.getAsBoolean()) {
                    topics.forEach((ledger, topic) ->
                            ledger.offer(BATCH).forEach(number -> answers.add(publish(client, topic, ledger, number))));
                }
                CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new))
                        .join();
            }
        };
    }

    /** Counts down once it has subscribed. */
    void subscribe(Collection<String> topics, CountDownLatch subscribed) {
        Mqtt5AsyncClient client = client("hive-subscriber");
        client.publishes(
                MqttGlobalPublishFilter.ALL,
                publish -> receiver.receive(new String(publish.getPayloadAsBytes(), UTF_8), false));
        connect(client);
        topics.forEach(topic -> client.subscribeWith()
                .topicFilter(topic)
                .qos(MqttQos.EXACTLY_ONCE)
                .send()
                .thenRun(subscribed::countDown));
    }

    /** They end with their connections. */
    @Override
    public void close() {
        closed = true;
    }

    private CompletableFuture<?> publish(Mqtt5AsyncClient client, String topic, Ledger ledger, int number) {
        return client.publishWith()
                .topic(topic)
                .qos(MqttQos.EXACTLY_ONCE)
                .payload(ledger.body(number).getBytes(UTF_8))
                .send()
                .thenAccept(result -> result.getError()
                        .ifPresentOrElse(
                                error -> receiver.complain(ledger.name() + " " + number + " failed: " + error),
                                () -> ledger.confirm(number)));
    }

    private Mqtt5AsyncClient client(String id) {
        AtomicBoolean hadSession = new AtomicBoolean();
        return Mqtt5Client.builder()
                .identifier(id)
                .serverHost(Broker.HOST)
                .serverPort(doors.any())
                .addConnectedListener(context -> {
                    boolean resumed =
                            ((Mqtt5ClientConnectedContext) context).getConnAck().isSessionPresent();
                    if (hadSession.getAndSet(true) && !resumed) {
                        receiver.complain("the session of " + id + " was gone");
                    }
                })
                .addDisconnectedListener(this::reconnect)
                .buildAsync();
    }

    private void reconnect(MqttClientDisconnectedContext context) {
        context.getReconnector()
                .reconnect(!closed)
                .delay(RECONNECT_MILLIS, MILLISECONDS)
                .transportConfig()
                .serverPort(doors.any())
                .applyTransportConfig();
    }

    private static void connect(Mqtt5AsyncClient client) {
        client.connectWith().cleanStart(false).noSessionExpiry().send();
    }
}

package io.dragoman.interop.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.hivemq.client.mqtt.MqttGlobalPublishFilter;
import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.mqtt5.Mqtt5BlockingClient;
import com.hivemq.client.mqtt.mqtt5.Mqtt5Client;
import com.hivemq.client.mqtt.mqtt5.message.connect.Mqtt5Connect;
import com.hivemq.client.mqtt.mqtt5.message.connect.connack.Mqtt5ConnAck;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5Publish;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5PublishBuilder;
import io.dragoman.interop.support.Broker;
import java.util.ArrayList;
import java.util.List;

/** HiveMQ's MQTT 5 client, connected, with an inbox of all that it is sent. */
final class HiveClient implements AutoCloseable {
    private final Mqtt5BlockingClient client;
    private final Mqtt5BlockingClient.Mqtt5Publishes inbox;
    private final Mqtt5ConnAck connack;

    /** With a clean session and an id of the broker's choosing. */
    HiveClient(Broker broker) {
        this(broker, "", Mqtt5Connect.builder().build());
    }

    HiveClient(Broker broker, String clientId, Mqtt5Connect connect) {
        client = Mqtt5Client.builder()
                .identifier(clientId)
                .serverHost(Broker.HOST)
                .serverPort(broker.port())
                .buildBlocking();
        inbox = client.publishes(MqttGlobalPublishFilter.ALL);
        connack = client.connect(connect);
    }

    /** With a session that is resumed, and kept for an hour. */
    static HiveClient kept(Broker broker, String clientId) {
        Mqtt5Connect connect = Mqtt5Connect.builder()
                .cleanStart(false)
                .sessionExpiryInterval(3600)
                .build();
        return new HiveClient(broker, clientId, connect);
    }

    /** Starts a message at QoS 1. */
    static Mqtt5PublishBuilder.Complete message(String topic, String text) {
        return Mqtt5Publish.builder().topic(topic).qos(MqttQos.AT_LEAST_ONCE).payload(text.getBytes(UTF_8));
    }

    static String text(Mqtt5Publish publish) {
        return new String(publish.getPayloadAsBytes(), UTF_8);
    }

    /** The user properties in order, each as {@code name=value}. */
    static List<String> properties(Mqtt5Publish publish) {
        return publish.getUserProperties().asList().stream()
                .map(property -> property.getName() + "=" + property.getValue())
                .toList();
    }

    Mqtt5BlockingClient api() {
        return client;
    }

    Mqtt5ConnAck connack() {
        return connack;
    }

    /** At QoS 2, so that each message comes at its own. */
    HiveClient subscribe(String filter) {
        client.subscribeWith().topicFilter(filter).qos(MqttQos.EXACTLY_ONCE).send();
        return this;
    }

    HiveClient publish(String topic, String text) {
        return publish(message(topic, text));
    }

    HiveClient publish(Mqtt5PublishBuilder.Complete message) {
        client.publish(message.build());
        return this;
    }

    Mqtt5Publish next() {
        try {
            return inbox.receive(30, SECONDS).orElseThrow(() -> new AssertionError("no message arrived"));
        } catch (InterruptedException interrupted) {
            throw new AssertionError(interrupted);
        }
    }

    /** The texts that arrive before the marker does. */
    List<String> textsUntil(String marker) {
        List<String> texts = new ArrayList<>();
        for (String text = text(next()); !text.equals(marker); text = text(next())) {
            texts.add(text);
        }
        return texts;
    }

    @Override
    public void close() {
        if (client.getState().isConnected()) {
            client.toAsync().disconnect().handle((done, alreadyLost) -> null).join();
        }
        inbox.close();
    }
}

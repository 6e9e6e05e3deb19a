package io.dragoman.interop.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hivemq.client.mqtt.MqttGlobalPublishFilter;
import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.mqtt5.Mqtt5BlockingClient;
import com.hivemq.client.mqtt.mqtt5.Mqtt5Client;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5Publish;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5PublishBuilder;
import io.dragoman.interop.support.Broker;
import java.util.ArrayList;
import java.util.List;

/** The MQTT clients of one test. */
final class Devices implements AutoCloseable {
    private final Broker broker;
    private final List<Mqtt5BlockingClient> clients = new ArrayList<>();

    Devices(Broker broker) {
        this.broker = broker;
    }

    static Mqtt5PublishBuilder.Complete to(String topic, String body) {
        return Mqtt5Publish.builder().topic(topic).qos(MqttQos.AT_LEAST_ONCE).payload(body.getBytes(UTF_8));
    }

    Mqtt5BlockingClient connect(String clientId) {
        Mqtt5BlockingClient client = create(clientId);
        client.connect();
        return client;
    }

    /** A subscriber with a kept session, which takes one message and never acknowledges it. */
    Mqtt5BlockingClient stalledOn(String topic, String clientId) {
        Mqtt5BlockingClient client = create(clientId);
        client.toAsync().publishes(MqttGlobalPublishFilter.ALL, unacknowledged -> {}, true);
        client.connectWith()
                .noSessionExpiry()
                .restrictions()
                .receiveMaximum(1)
                .applyRestrictions()
                .send();
        client.subscribeWith().topicFilter(topic).qos(MqttQos.AT_LEAST_ONCE).send();
        return client;
    }

    @Override
    public void close() {
        clients.stream().filter(client -> client.getState().isConnected()).forEach(Mqtt5BlockingClient::disconnect);
    }

    private Mqtt5BlockingClient create(String clientId) {
        Mqtt5BlockingClient client = Mqtt5Client.builder()
                .identifier(clientId)
                .serverHost(Broker.HOST)
                .serverPort(broker.port())
                .buildBlocking();
        clients.add(client);
        return client;
    }
}

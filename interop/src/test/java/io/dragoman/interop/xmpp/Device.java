package io.dragoman.interop.xmpp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hivemq.client.mqtt.MqttClient;
import com.hivemq.client.mqtt.MqttGlobalPublishFilter;
import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.mqtt5.Mqtt5BlockingClient;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5Publish;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5PublishBuilder;
import io.dragoman.interop.support.Broker;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** An MQTT 5 client, for the other end of a conversation. */
final class Device implements AutoCloseable {
    private final Mqtt5BlockingClient client;
    private final Mqtt5BlockingClient.Mqtt5Publishes inbox;

    Device(Broker broker) {
        client = MqttClient.builder()
                .useMqttVersion5()
                .serverHost(Broker.HOST)
                .serverPort(broker.port())
                .buildBlocking();
        inbox = client.publishes(MqttGlobalPublishFilter.ALL);
        client.connect();
    }

    Device subscribe(String filter) {
        client.subscribeWith().topicFilter(filter).send();
        return this;
    }

    void publish(String topic, String... payloads) {
        for (String payload : payloads) {
            publish(topic, message -> message.payload(payload.getBytes(UTF_8)));
        }
    }

    void publish(String topic, Consumer<Mqtt5PublishBuilder.Complete> fields) {
        Mqtt5PublishBuilder.Complete message =
                Mqtt5Publish.builder().topic(topic).qos(MqttQos.AT_LEAST_ONCE);
        fields.accept(message);
        client.publish(message.build());
    }

    Mqtt5Publish next() throws InterruptedException {
        return inbox.receive(30, TimeUnit.SECONDS).orElseThrow();
    }

    String nextText() throws InterruptedException {
        return new String(next().getPayloadAsBytes(), UTF_8);
    }

    @Override
    public void close() {
        client.disconnect();
    }
}

package io.dragoman.interop.matrix;

import static com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5PayloadFormatIndicator.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.hivemq.client.mqtt.MqttClient;
import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.mqtt5.Mqtt5AsyncClient;
import com.hivemq.client.mqtt.mqtt5.datatypes.Mqtt5UserProperties;
import com.hivemq.client.mqtt.mqtt5.datatypes.Mqtt5UserPropertiesBuilder;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5Publish;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5PublishBuilder;
import io.dragoman.interop.support.Broker;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** HiveMQ's client, speaking MQTT 5. */
final class Mqtt5Client implements Client {
    private static final String PRIORITY = "dragoman_priority";
    private static final String GROUP = "JMSXGroupID";

    private final Mqtt5AsyncClient client;

    Mqtt5Client(int port, String user, String password) throws Exception {
        client = MqttClient.builder()
                .useMqttVersion5()
                .serverHost(Broker.HOST)
                .serverPort(port)
                .buildAsync();
        var connect = client.connectWith();
        if (user != null) {
            connect.simpleAuth()
                    .username(user)
                    .password(password.getBytes(StandardCharsets.UTF_8))
                    .applySimpleAuth();
        }
        connect.send().get(PATIENCE_SECONDS, SECONDS);
    }

    @Override
    public String spell(String address) {
        return Mqtt3Client.topicName(address);
    }

    @Override
    public void send(String destination, Letter letter) throws Exception {
        Mqtt5UserPropertiesBuilder properties = Mqtt5UserProperties.builder();
        letter.properties.forEach(properties::add);
        if (letter.priority != null) {
            properties.add(PRIORITY, letter.priority.toString());
        }
        if (letter.group != null) {
            properties.add(GROUP, letter.group);
        }
        Mqtt5PublishBuilder.Complete publish = Mqtt5Publish.builder()
                .topic(destination)
                .qos(letter.persistent ? MqttQos.AT_LEAST_ONCE : MqttQos.AT_MOST_ONCE)
                .payload(letter.bytes())
                .payloadFormatIndicator(letter.body instanceof String ? UTF_8 : null)
                .userProperties(properties.build())
                .contentType(letter.contentType)
                .responseTopic(letter.replyTo)
                .correlationData(letter.correlation == null ? null : new Letter(letter.correlation).bytes());
        if (letter.expiresAt != null) {
            publish.messageExpiryInterval((letter.expiresAt - System.currentTimeMillis()) / 1000);
        }
        client.publish(publish.build()).get(PATIENCE_SECONDS, SECONDS);
    }

    @Override
    public Inbox subscribe(String destination) throws Exception {
        BlockingQueue<Letter> arrivals = new LinkedBlockingQueue<>();
        client.subscribeWith()
                .topicFilter(destination)
                .qos(MqttQos.AT_LEAST_ONCE)
                .callback(publish -> arrivals.add(read(publish)))
                .send()
                .get(PATIENCE_SECONDS, SECONDS);
        return Inbox.of(destination, arrivals);
    }

    @Override
    public void close() throws Exception {
        if (client.getState().isConnected()) {
            client.disconnect().get(PATIENCE_SECONDS, SECONDS);
        }
    }

    private static Letter read(Mqtt5Publish publish) {
        byte[] payload = publish.getPayloadAsBytes();
        boolean text = publish.getPayloadFormatIndicator().orElse(null) == UTF_8;
        Letter letter = new Letter(text ? new String(payload, StandardCharsets.UTF_8) : payload);
        publish.getUserProperties()
                .asList()
                .forEach(property -> letter.properties.put(
                        property.getName().toString(), property.getValue().toString()));
        letter.whole = publish;
        letter.persistent = publish.getQos() != MqttQos.AT_MOST_ONCE;
        letter.group = letter.properties.remove(GROUP);
        if (letter.properties.containsKey(PRIORITY)) {
            letter.priority = Integer.valueOf(letter.properties.remove(PRIORITY));
        }
        publish.getContentType().ifPresent(type -> letter.contentType = type.toString());
        publish.getResponseTopic().ifPresent(topic -> letter.replyTo = topic.toString());
        publish.getMessageExpiryInterval()
                .ifPresent(seconds -> letter.expiresAt = System.currentTimeMillis() + 1000 * seconds);
        publish.getCorrelationData().ifPresent(data -> {
            byte[] bytes = new byte[data.remaining()];
            data.get(bytes);
            letter.correlation = bytes;
        });
        return letter;
    }
}

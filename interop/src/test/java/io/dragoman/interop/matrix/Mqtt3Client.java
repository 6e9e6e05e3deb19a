package io.dragoman.interop.matrix;

import io.dragoman.interop.support.Broker;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.eclipse.paho.client.mqttv3.MqttClient;
import org.eclipse.paho.client.mqttv3.MqttConnectOptions;
import org.eclipse.paho.client.mqttv3.MqttException;
import org.eclipse.paho.client.mqttv3.persist.MemoryPersistence;

/** Paho, speaking MQTT 3.1.1. */
final class Mqtt3Client implements Client {
    private final MqttClient client;

    Mqtt3Client(int port, String user, String password) throws MqttException {
        client = new MqttClient(
                "tcp://" + Broker.HOST + ":" + port, MqttClient.generateClientId(), new MemoryPersistence());
        client.setTimeToWait(1000 * PATIENCE_SECONDS);
        MqttConnectOptions options = new MqttConnectOptions();
        options.setMqttVersion(MqttConnectOptions.MQTT_VERSION_3_1_1);
        options.setMaxInflight(1000); // Paho frees a message's place only after it has woken the sender.
        if (user != null) {
            options.setUserName(user);
            options.setPassword(password.toCharArray());
        }
        client.connect(options);
    }

    static String topicName(String address) {
        return address.replace("topic://", "")
                .replace("queue://", "$queue/")
                .replace('.', '/')
                .replace('*', '+')
                .replace('>', '#');
    }

    @Override
    public String spell(String address) {
        return topicName(address);
    }

    @Override
    public void send(String destination, Letter letter) throws MqttException {
        client.publish(destination, letter.bytes(), letter.persistent ? 1 : 0, false);
    }

    @Override
    public Inbox subscribe(String destination) throws MqttException {
        BlockingQueue<Letter> arrivals = new LinkedBlockingQueue<>();
        client.subscribe(destination, 1, (topic, message) -> {
            Letter letter = new Letter(message.getPayload());
            letter.persistent = message.getQos() > 0;
            arrivals.add(letter);
        });
        return Inbox.of(destination, arrivals);
    }

    @Override
    public void close() throws MqttException {
        if (client.isConnected()) {
            client.disconnect();
        }
        client.close();
    }
}

package io.dragoman.interop.mqtt;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.eclipse.paho.client.mqttv3.IMqttDeliveryToken;
import org.eclipse.paho.client.mqttv3.MqttCallback;
import org.eclipse.paho.client.mqttv3.MqttClient;
import org.eclipse.paho.client.mqttv3.MqttConnectOptions;
import org.eclipse.paho.client.mqttv3.MqttException;
import org.eclipse.paho.client.mqttv3.MqttMessage;
import org.eclipse.paho.client.mqttv3.persist.MemoryPersistence;

/** Paho's client for MQTT 3.1 and 3.1.1, connected, with an inbox of all that it is sent. */
final class PahoClient implements MqttCallback, AutoCloseable {
    private final BlockingQueue<Map.Entry<String, MqttMessage>> inbox = new LinkedBlockingQueue<>();
    private final MqttClient client;
    private final boolean sessionPresent;

    /** The level is 3 for MQTT 3.1 and 4 for 3.1.1. */
    PahoClient(Broker broker, String clientId, int level, boolean clean) throws MqttException {
        client = new MqttClient("tcp://" + Broker.HOST + ":" + broker.port(), clientId, new MemoryPersistence());
        client.setTimeToWait(30_000);
        client.setCallback(this);
        MqttConnectOptions options = new MqttConnectOptions();
        options.setMqttVersion(level);
        options.setCleanSession(clean);
        sessionPresent = client.connectWithResult(options).getSessionPresent();
    }

    MqttClient api() {
        return client;
    }

    boolean sessionPresent() {
        return sessionPresent;
    }

    /** The next topic and message. */
    Map.Entry<String, MqttMessage> next() throws InterruptedException {
        Map.Entry<String, MqttMessage> arrived = inbox.poll(30, SECONDS);
        assertThat(arrived).as("a message").isNotNull();
        return arrived;
    }

    @Override
    public void messageArrived(String topic, MqttMessage message) {
        inbox.add(Map.entry(topic, message));
    }

    @Override
    public void connectionLost(Throwable cause) {
        // The test finds out when it next uses the client.
    }

    @Override
    public void deliveryComplete(IMqttDeliveryToken token) {
        // Publishing already waits for this.
    }

    @Override
    public void close() throws MqttException {
        if (client.isConnected()) {
            client.disconnect();
        }
        client.close();
    }
}

package io.dragoman.interop.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dragoman.interop.support.Broker;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import org.eclipse.paho.client.mqttv3.IMqttActionListener;
import org.eclipse.paho.client.mqttv3.IMqttToken;
import org.eclipse.paho.client.mqttv3.MqttAsyncClient;
import org.eclipse.paho.client.mqttv3.MqttConnectOptions;
import org.eclipse.paho.client.mqttv3.MqttException;
import org.eclipse.paho.client.mqttv3.persist.MemoryPersistence;

/** An MQTT 3.1.1 device on the Paho client, which publishes at QoS 1 to {@code sensors/NAME/temp}. */
final class Device implements AutoCloseable {
    private static final int WINDOW = 20;
    private static final long PATIENCE_MILLIS = 30_000;

    private final String name;
    private final MqttAsyncClient client;

    Device(Broker broker, String name) throws MqttException {
        this.name = name;
        client = new MqttAsyncClient("tcp://" + Broker.HOST + ":" + broker.port(), name, new MemoryPersistence());
        MqttConnectOptions options = new MqttConnectOptions();
        options.setMqttVersion(MqttConnectOptions.MQTT_VERSION_3_1_1);
        // Paho frees a slot only after it has woken the waiter, so it needs more of them than the window.
        options.setMaxInflight(50 * WINDOW);
        client.connect(options).waitForCompletion(PATIENCE_MILLIS);
    }

    /** Publishes, and waits for the PUBACK. */
    void publish(String text) throws MqttException {
        publish(text, confirmed -> {}).waitForCompletion(PATIENCE_MILLIS);
    }

    /** Publishes {@code NAME 0}, {@code NAME 1} and so on until the connection breaks, and reports each PUBACK. */
    void publishUntilCutOff(int atMost, Consumer<String> confirmed) {
        Queue<IMqttToken> inFlight = new ArrayDeque<>();
        try {
            for (int number = 0; number < atMost; number++) {
                inFlight.add(publish(name + " " + number, confirmed));
                if (inFlight.size() == WINDOW) {
                    inFlight.remove().waitForCompletion(PATIENCE_MILLIS);
                }
            }
        } catch (MqttException cutOff) {
            // The end that the caller is waiting for.
        }
    }

    private IMqttToken publish(String text, Consumer<String> confirmed) throws MqttException {
        IMqttActionListener listener = new IMqttActionListener() {
            @Override
            public void onSuccess(IMqttToken token) {
                confirmed.accept(text);
            }

            @Override
            public void onFailure(IMqttToken token, Throwable cause) {}
        };
        return client.publish("sensors/" + name + "/temp", text.getBytes(UTF_8), 1, false, null, listener);
    }

    @Override
    public void close() throws MqttException {
        client.disconnectForcibly(0, 1, false);
        client.close(true);
    }
}

package io.dragoman.interop.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dragoman.interop.support.Broker;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.function.BooleanSupplier;
import org.eclipse.paho.client.mqttv3.IMqttDeliveryToken;
import org.eclipse.paho.client.mqttv3.IMqttToken;
import org.eclipse.paho.client.mqttv3.MqttAsyncClient;
import org.eclipse.paho.client.mqttv3.MqttCallback;
import org.eclipse.paho.client.mqttv3.MqttConnectOptions;
import org.eclipse.paho.client.mqttv3.MqttException;
import org.eclipse.paho.client.mqttv3.MqttMessage;
import org.eclipse.paho.client.mqttv3.persist.MemoryPersistence;

/** MQTT 3.1.1 devices at QoS 1. Each connection has a new client, so none sends a message again by itself. */
final class PahoClients {
    private static final int QOS = 1;
    private static final int BATCH = 2;
    private static final long PATIENCE_MILLIS = 30_000;

    private final Doors doors;

    PahoClients(Doors doors) {
        this.doors = doors;
    }

    Worker.Visit publisher(Map<Ledger, String> topics, BooleanSupplier hasRoom) {
        return worker -> {
            try (Device device = new Device("paho-publisher")) {
                device.connect(true);
                while (worker.goesOnAfterRest()) {
                    for (Map.Entry<Ledger, String> topic : topics.entrySet()) {
                        if (hasRoom.getAsBoolean()) {
                            device.publish(topic.getKey(), topic.getValue());
                        }
                    }
                }
            }
        };
    }

    /** It has a lasting session, and subscribes only until that has been confirmed once. */
    Worker.Visit subscriber(Receiver receiver, Collection<String> topics, CountDownLatch subscribed) {
        return worker -> {
            try (Device device = new Device("paho-subscriber")) {
                device.client.setCallback(new Inbox(receiver));
                boolean resumed = device.connect(false);
                if (subscribed.getCount() > 0) {
                    for (String topic : topics) {
                        device.client.subscribe(topic, QOS).waitForCompletion(PATIENCE_MILLIS);
                    }
                    subscribed.countDown();
                } else if (!resumed) {
                    receiver.complain("the session was gone");
                }
                while (worker.goesOnAfterRest()) {
                    if (!device.client.isConnected()) {
                        throw new MqttException(MqttException.REASON_CODE_CONNECTION_LOST);
                    }
                }
            }
        };
    }

    private final class Device implements AutoCloseable {
        final MqttAsyncClient client;

        Device(String id) throws MqttException {
            client = new MqttAsyncClient("tcp://" + Broker.HOST + ":" + doors.any(), id, new MemoryPersistence());
        }

        /** Says whether there was a session. */
        boolean connect(boolean clean) throws MqttException {
            MqttConnectOptions options = new MqttConnectOptions();
            options.setMqttVersion(MqttConnectOptions.MQTT_VERSION_3_1_1);
            options.setCleanSession(clean);
            options.setMaxInflight(1000);
            IMqttToken answer = client.connect(options);
            answer.waitForCompletion(PATIENCE_MILLIS);
            return answer.getSessionPresent();
        }

        void publish(Ledger ledger, String topic) throws MqttException {
            List<Integer> numbers = ledger.offer(BATCH);
            List<IMqttToken> answers = new ArrayList<>();
            for (int number : numbers) {
                answers.add(client.publish(topic, ledger.body(number).getBytes(UTF_8), QOS, false));
            }
            for (int i = 0; i < BATCH; i++) {
                answers.get(i).waitForCompletion(PATIENCE_MILLIS);
                ledger.confirm(numbers.get(i));
            }
        }

        @Override
        public void close() throws MqttException {
            if (client.isConnected()) {
                client.disconnectForcibly(0, 1, false);
            }
            client.close(true);
        }
    }

    private record Inbox(Receiver receiver) implements MqttCallback {
        @Override
        public void messageArrived(String topic, MqttMessage message) {
            receiver.receive(new String(message.getPayload(), UTF_8), message.isDuplicate());
        }

        @Override
        public void connectionLost(Throwable cause) {
            // The worker sees that for itself.
        }

        @Override
        public void deliveryComplete(IMqttDeliveryToken token) {
            // It publishes nothing.
        }
    }
}

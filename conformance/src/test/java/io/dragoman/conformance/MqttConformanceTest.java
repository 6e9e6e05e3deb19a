package io.dragoman.conformance;

import static com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5PayloadFormatIndicator.UTF_8;
import static io.dragoman.conformance.Bundled.PATIENCE_SECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.hivemq.client.mqtt.MqttClient;
import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.mqtt5.Mqtt5AsyncClient;
import com.hivemq.client.mqtt.mqtt5.datatypes.Mqtt5UserProperties;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5Publish;
import io.dragoman.api.message.Address;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Identifier;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import io.dragoman.testkit.Arrival;
import io.dragoman.testkit.Feature;
import io.dragoman.testkit.ProtocolClient;
import io.dragoman.testkit.ProtocolConformance;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** HiveMQ's client, speaking MQTT 5 at QoS 1. */
class MqttConformanceTest extends ProtocolConformance {
    @Override
    protected Path pluginJar(Path folder) {
        return Bundled.jar("mqtt");
    }

    @Override
    protected Map<Feature, String> lacks() {
        return Map.of(
                Feature.FAILURE, "an acknowledgement with an error gives the message up",
                Feature.REDELIVERY_MARK, "DUP only marks a packet that is sent again");
    }

    @Override
    protected ProtocolClient connect(InetSocketAddress broker, String user, String password) throws Exception {
        Mqtt5AsyncClient client =
                MqttClient.builder().useMqttVersion5().serverAddress(broker).buildAsync();
        var connect =
                client.connectWith().restrictions().receiveMaximum(window()).applyRestrictions();
        if (user != null) {
            connect.simpleAuth()
                    .username(user)
                    .password(Bytes.utf8(password).toArray())
                    .applySimpleAuth();
        }
        connect.send().get(PATIENCE_SECONDS, SECONDS);
        return new Adapter(client, new LinkedBlockingQueue<>());
    }

    private record Adapter(Mqtt5AsyncClient client, BlockingQueue<Mqtt5Publish> arrivals) implements ProtocolClient {
        private static final String QUEUE = "$queue/";

        @Override
        public void send(Message message) throws Exception {
            var properties = Mqtt5UserProperties.builder();
            message.properties().forEach(property -> properties.add(property.name(), property.text()));
            client.publishWith()
                    .topic(spell(message.address()))
                    .qos(MqttQos.AT_LEAST_ONCE)
                    .payload(message.body().content().toArray())
                    .payloadFormatIndicator(message.body().kind() == Body.Kind.TEXT ? UTF_8 : null)
                    .userProperties(properties.build())
                    .contentType(message.contentType())
                    .responseTopic(message.replyTo() == null ? null : spell(message.replyTo()))
                    .correlationData(
                            message.correlation() == null
                                    ? null
                                    : message.correlation().asBytes().toArray())
                    .send()
                    .get(PATIENCE_SECONDS, SECONDS);
        }

        @Override
        public void subscribe(Address source) throws Exception {
            client.subscribeWith()
                    .topicFilter(spell(source))
                    .qos(MqttQos.AT_LEAST_ONCE)
                    .callback(arrivals::add)
                    .manualAcknowledgement(true)
                    .send()
                    .get(PATIENCE_SECONDS, SECONDS);
        }

        @Override
        public Arrival receive(Duration timeout) throws InterruptedException {
            Mqtt5Publish publish = arrivals.poll(timeout.toMillis(), TimeUnit.MILLISECONDS);
            if (publish == null) {
                return null;
            }
            Bytes payload = Bytes.wrap(publish.getPayloadAsBytes());
            boolean text = publish.getPayloadFormatIndicator().orElse(null) == UTF_8;
            Message.Builder message = Message.to(read(publish.getTopic().toString()))
                    .body(text ? Body.text(payload) : Body.bytes(payload))
                    .properties(publish.getUserProperties().asList().stream()
                            .map(each -> Property.untyped(
                                    each.getName().toString(), each.getValue().toString()))
                            .toList());
            publish.getContentType().ifPresent(type -> message.contentType(type.toString()));
            publish.getResponseTopic().ifPresent(topic -> message.replyTo(read(topic.toString())));
            publish.getCorrelationData().ifPresent(data -> {
                byte[] bytes = new byte[data.remaining()];
                data.get(bytes);
                message.correlation(Identifier.fromBytes(Bytes.wrap(bytes)));
            });
            return Arrival.of(message.build()).withAcknowledgement(publish::acknowledge);
        }

        @Override
        public void close() throws Exception {
            client.disconnect().get(PATIENCE_SECONDS, SECONDS);
        }

        private static String spell(Address address) {
            return (address.isQueue() ? QUEUE : "") + address.name().replace('.', '/');
        }

        private static Address read(String topic) {
            String name = topic.replace('/', '.');
            return topic.startsWith(QUEUE) ? Address.queue(name.substring(QUEUE.length())) : Address.topic(name);
        }
    }
}

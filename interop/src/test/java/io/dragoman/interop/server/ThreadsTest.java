package io.dragoman.interop.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.RawSocket;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The same traffic through each arrangement of threads and each transport. */
class ThreadsTest {
    @Nested
    class OneSharedThread extends Traffic {
        OneSharedThread() {
            super("-Ddragoman.networkThreads=0");
        }
    }

    @Nested
    class ThreeNetworkThreads extends Traffic {
        ThreeNetworkThreads() {
            super("-Ddragoman.networkThreads=3");
        }
    }

    @Nested
    class WithoutTheNativeTransport extends Traffic {
        WithoutTheNativeTransport() {
            super("-Ddragoman.networkThreads=2", "-Dio.netty.transport.noNative=true");
        }
    }

    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    abstract static class Traffic {
        @RegisterExtension
        final Broker broker;

        Traffic(String... jvmOptions) {
            broker = new Broker().withoutLeakDetection().jvmOptions(jvmOptions).config("""
                    [[route]]
                    from = "topic://sensors.>"
                    to = "queue://telemetry"
                    """);
        }

        @Test
        void eachDevicesReadingsReachTheApplicationInOrder() {
            int devices = 6;
            int readings = 500;
            try (JMSContext application = application()) {
                JMSConsumer consumer = application.createConsumer(application.createQueue("telemetry"));
                List<RawSocket> senders = new ArrayList<>();
                for (int device = 0; device < devices; device++) {
                    senders.add(broker.socket().send(burst("sensors/" + device, device + " ", readings)));
                }
                Map<String, Integer> latest = new HashMap<>();
                for (int i = 0; i < devices * readings; i++) {
                    String[] reading = new String(consumer.receiveBody(byte[].class, 30_000), UTF_8).split(" ");
                    assertThat(Integer.valueOf(reading[1])).isEqualTo(latest.merge(reading[0], 1, Integer::sum));
                }
                for (RawSocket sender : senders) {
                    assertThat(sender.read(4 + 4 * readings)).endsWith(Mqtt.puback(readings));
                    sender.close();
                }
            }
        }

        @Test
        void aClientThatSendsEverythingAndHangsUpAtOnceLosesNothing() {
            for (int client = 0; client < 50; client++) {
                broker.socket()
                        .send(Mqtt.join(burst("$queue/hasty", "", 20), Mqtt.DISCONNECT))
                        .close();
            }
            await().atMost(Duration.ofSeconds(30))
                    .untilAsserted(() -> assertThat(
                                    broker.http("GET", "/api/v1/queues/hasty").body())
                            .contains("\"depth\":1000,"));
        }

        @Test
        void aMessageLargerThanAnyBufferPassesThrough() {
            byte[] body = new byte[20 << 20];
            new Random(1).nextBytes(body);
            try (RawSocket sender = Mqtt.connect(broker);
                    JMSContext application = application()) {
                assertThat(sender.send(Mqtt.publish(1, "$queue/large", body)).read(4))
                        .isEqualTo(Mqtt.puback(1));
                JMSConsumer consumer = application.createConsumer(application.createQueue("large"));
                assertThat(Arrays.mismatch(consumer.receiveBody(byte[].class, 30_000), body))
                        .isEqualTo(-1);
            }
        }

        @Test
        void aCrowdGetsInWhileAnEarlierClientIsServed() {
            try (RawSocket earlier = Mqtt.connect(broker)) {
                List<RawSocket> crowd = IntStream.range(0, 800)
                        .mapToObj(client -> broker.socket().send(Mqtt.CONNECT))
                        .toList();
                Mqtt.assertServed(earlier);
                crowd.forEach(client -> assertThat(client.read(4)).isEqualTo(Mqtt.CONNACK));
                crowd.forEach(RawSocket::close);
            }
        }

        private JMSContext application() {
            return new JmsConnectionFactory("amqp://" + Broker.HOST + ":" + broker.port()).createContext();
        }

        /** A CONNECT, and messages numbered from one. */
        private static byte[] burst(String topic, String prefix, int count) {
            ByteArrayOutputStream packets = new ByteArrayOutputStream();
            packets.writeBytes(Mqtt.CONNECT);
            for (int number = 1; number <= count; number++) {
                packets.writeBytes(Mqtt.publish(number, topic, (prefix + number).getBytes(UTF_8)));
            }
            return packets.toByteArray();
        }
    }
}

package io.dragoman.interop.packaging;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Program;
import java.nio.charset.StandardCharsets;
import org.apache.qpid.protonj2.client.Client;
import org.apache.qpid.protonj2.client.Delivery;
import org.apache.qpid.protonj2.client.exceptions.ClientException;

/** The two ends of a gateway: a device on MQTT, and an application on AMQP. */
final class Clients {
    private Clients() {}

    /** Returns once the broker has acknowledged it. */
    static void publish(int port, String topic, String text) {
        Program.run("mosquitto_pub", "-h", Broker.HOST, "-p", port, "-q", 1, "-t", topic, "-m", text)
                .succeeded();
    }

    /** The body of the queue's first message. */
    static String receive(int port, String queue) throws ClientException {
        try (Client client = Client.create()) {
            Delivery first =
                    client.connect(Broker.HOST, port).openReceiver(queue).receive(30, SECONDS);
            assertThat(first).as("a message from " + queue).isNotNull();
            Object body = first.message().body();
            return body instanceof byte[] bytes ? new String(bytes, StandardCharsets.UTF_8) : (String) body;
        }
    }
}

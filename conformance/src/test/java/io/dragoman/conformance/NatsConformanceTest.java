package io.dragoman.conformance;

import static io.dragoman.conformance.Bundled.PATIENCE_SECONDS;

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
import io.nats.client.Connection;
import io.nats.client.ErrorListener;
import io.nats.client.Nats;
import io.nats.client.Options;
import io.nats.client.Subscription;
import io.nats.client.impl.Headers;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;

/** The NATS project's Java client. A flush without an error before it is its confirmation. */
class NatsConformanceTest extends ProtocolConformance {
    private static final Duration PATIENCE = Duration.ofSeconds(PATIENCE_SECONDS);

    @Override
    protected Path pluginJar(Path folder) {
        return Bundled.jar("nats");
    }

    @Override
    protected Map<Feature, String> lacks() {
        String why = "NATS core has no acknowledgement";
        return Map.of(Feature.ACKNOWLEDGEMENT, why, Feature.REDELIVERY_MARK, why);
    }

    @Override
    protected ProtocolClient connect(InetSocketAddress broker, String user, String password) throws Exception {
        Thread connecting = Thread.currentThread();
        Options.Builder options = Options.builder()
                .server("nats://" + broker.getHostString() + ":" + broker.getPort())
                .connectionTimeout(PATIENCE)
                .noReconnect()
                .errorListener(new ErrorListener() {
                    // After a refusal, jnats would wait out its whole timeout.
                    @Override
                    public void errorOccurred(Connection connection, String error) {
                        if (error.equals("Authorization Violation")) {
                            connecting.interrupt();
                        }
                    }
                });
        try {
            return new Adapter(Nats.connect((user == null ? options : options.userInfo(user, password)).build()));
        } finally {
            Thread.interrupted();
        }
    }

    private static final class Adapter implements ProtocolClient {
        private static final String QUEUE = "$queue.";

        private final Connection connection;
        private Subscription subscription;

        Adapter(Connection connection) {
            this.connection = connection;
        }

        @Override
        public void send(Message message) throws Exception {
            Headers headers =
                    new Headers().add("dragoman_body", message.body().kind() == Body.Kind.TEXT ? "text" : "bytes");
            message.properties().forEach(property -> headers.add(property.name(), property.text()));
            if (message.contentType() != null) {
                headers.add("Content-Type", message.contentType());
            }
            if (message.correlation() != null) {
                headers.add("Correlation-Id", message.correlation().asText());
            }
            String replyTo = message.replyTo() == null ? null : spell(message.replyTo());
            connection.publish(
                    spell(message.address()),
                    replyTo,
                    headers,
                    message.body().content().toArray());
            confirm();
        }

        @Override
        public void subscribe(Address source) throws Exception {
            subscription = connection.subscribe(spell(source));
            confirm();
        }

        @Override
        public Arrival receive(Duration timeout) throws InterruptedException {
            io.nats.client.Message received = subscription.nextMessage(timeout);
            if (received == null) {
                return null;
            }
            Headers headers = Objects.requireNonNullElseGet(received.getHeaders(), Headers::new);
            Bytes payload = Bytes.wrap(received.getData());
            String type = headers.getFirst("Content-Type");
            String correlation = headers.getFirst("Correlation-Id");
            return Arrival.of(Message.to(read(received.getSubject()))
                    .body(
                            "text".equals(headers.getFirst("dragoman_body"))
                                    ? Body.text(payload)
                                    : Body.ofType(payload, type))
                    .properties(headers.keySet().stream()
                            .map(name -> Property.untyped(name, headers.getFirst(name)))
                            .toList())
                    .contentType(type)
                    .correlation(correlation == null ? null : Identifier.fromText(correlation))
                    .replyTo(received.getReplyTo() == null ? null : read(received.getReplyTo()))
                    .build());
        }

        @Override
        public void close() throws InterruptedException {
            connection.close();
        }

        private void confirm() throws Exception {
            connection.flush(PATIENCE);
            String error = connection.getLastError();
            if (error != null && !error.isEmpty()) {
                throw new IOException(error);
            }
        }

        private static String spell(Address address) {
            return (address.isQueue() ? QUEUE : "") + address.name();
        }

        private static Address read(String subject) {
            return subject.startsWith(QUEUE)
                    ? Address.queue(subject.substring(QUEUE.length()))
                    : Address.topic(subject);
        }
    }
}

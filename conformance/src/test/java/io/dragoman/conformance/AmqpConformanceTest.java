package io.dragoman.conformance;

import static io.dragoman.conformance.Bundled.PATIENCE_SECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Identifier;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import io.dragoman.testkit.Arrival;
import io.dragoman.testkit.ProtocolClient;
import io.dragoman.testkit.ProtocolConformance;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.qpid.protonj2.client.Client;
import org.apache.qpid.protonj2.client.Connection;
import org.apache.qpid.protonj2.client.ConnectionOptions;
import org.apache.qpid.protonj2.client.Delivery;
import org.apache.qpid.protonj2.client.Receiver;
import org.apache.qpid.protonj2.client.ReceiverOptions;
import org.apache.qpid.protonj2.client.exceptions.ClientException;

/** The ProtonJ2 client, speaking AMQP 1.0. */
class AmqpConformanceTest extends ProtocolConformance {
    @Override
    protected Path pluginJar(Path folder) {
        return Bundled.jar("amqp");
    }

    @Override
    protected ProtocolClient connect(InetSocketAddress broker, String user, String password) throws Exception {
        Adapter adapter = new Adapter(broker, new ConnectionOptions().user(user).password(password));
        try {
            adapter.connection.openFuture().get(PATIENCE_SECONDS, SECONDS);
            return adapter;
        } catch (Exception refused) {
            adapter.close();
            throw refused;
        }
    }

    private final class Adapter implements ProtocolClient {
        private final Client container = Client.create();
        private final Connection connection;
        private Receiver receiver;

        Adapter(InetSocketAddress broker, ConnectionOptions options) throws ClientException {
            connection = container.connect(broker.getAddress().getHostAddress(), broker.getPort(), options);
        }

        @Override
        public void send(Message message) throws ClientException {
            Bytes content = message.body().content();
            var sent = message.body().kind() == Body.Kind.TEXT
                    ? org.apache.qpid.protonj2.client.Message.create(content.text())
                    : org.apache.qpid.protonj2.client.Message.create(content.toArray());
            sent.to(message.address().toString())
                    .durable(message.persistent())
                    .contentType(message.contentType())
                    .replyTo(Objects.toString(message.replyTo(), null))
                    .correlationId(
                            message.correlation() == null
                                    ? null
                                    : message.correlation().asText());
            for (Property property : message.properties()) {
                sent.property(property.name(), property.text());
            }
            connection.send(sent).awaitAccepted(PATIENCE_SECONDS, SECONDS);
        }

        @Override
        public void subscribe(Address source) throws Exception {
            receiver = connection.openReceiver(
                    source.toString(), new ReceiverOptions().autoAccept(false).creditWindow(window()));
            receiver.openFuture().get(PATIENCE_SECONDS, SECONDS);
        }

        @Override
        @SuppressWarnings("unchecked")
        public Arrival receive(Duration timeout) throws ClientException {
            Delivery delivery = receiver.receive(timeout.toMillis(), TimeUnit.MILLISECONDS);
            if (delivery == null) {
                return null;
            }
            var got = delivery.message();
            List<Property> properties = new ArrayList<>();
            got.forEachProperty((name, value) -> properties.add(Property.typed(name, value)));
            Body body = got.body() instanceof String text
                    ? Body.text(text)
                    : got.body() instanceof byte[] bytes
                            ? Body.bytes(Bytes.wrap(bytes))
                            : Body.map((Map<String, Object>) got.body());
            Message message = Message.to(Address.parse(got.to()))
                    .body(body)
                    .properties(properties)
                    .contentType(got.contentType())
                    .replyTo(got.replyTo() == null ? null : Address.parse(got.replyTo()))
                    .correlation(got.correlationId() == null ? null : new Identifier(got.correlationId()))
                    .build();
            return Arrival.of(message)
                    .withAcknowledgement(delivery::accept)
                    .withFailure(() -> delivery.modified(true, false))
                    .withRedelivered(got.deliveryCount() > 0);
        }

        @Override
        public void close() {
            container.close();
        }
    }
}

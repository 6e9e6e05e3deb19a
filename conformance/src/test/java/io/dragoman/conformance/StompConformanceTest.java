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
import java.io.IOException;
import java.lang.reflect.Type;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.springframework.messaging.simp.stomp.ReactorNettyTcpStompClient;
import org.springframework.messaging.simp.stomp.StompHeaders;
import org.springframework.messaging.simp.stomp.StompSession;
import org.springframework.messaging.simp.stomp.StompSessionHandlerAdapter;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** Spring's client, speaking STOMP 1.2. It gives every body a length, so it has to say when one is text. */
class StompConformanceTest extends ProtocolConformance {
    private final ThreadPoolTaskScheduler timers = new ThreadPoolTaskScheduler();

    StompConformanceTest() {
        timers.initialize();
    }

    @AfterAll
    void stopTimers() {
        timers.shutdown();
    }

    @Override
    protected Path pluginJar(Path folder) {
        return Bundled.jar("stomp");
    }

    @Override
    protected ProtocolClient connect(InetSocketAddress broker, String user, String password) throws Exception {
        Adapter adapter = new Adapter(broker);
        StompHeaders login = new StompHeaders();
        setIfGiven(login, "login", user);
        setIfGiven(login, "passcode", password);
        try {
            adapter.session = adapter.await(adapter.client.connectAsync(login, adapter));
            return adapter;
        } catch (Exception refused) {
            adapter.client.shutdown();
            throw refused;
        }
    }

    private static void setIfGiven(StompHeaders headers, String name, Object value) {
        if (value != null) {
            headers.set(name, value.toString());
        }
    }

    private static String spell(Address address) {
        return address == null ? null : "/" + address.toString().replace("://", "/");
    }

    private static Address read(String destination) {
        return destination == null
                ? null
                : Address.parse(destination.substring(1).replaceFirst("/", "://"));
    }

    private final class Adapter extends StompSessionHandlerAdapter implements ProtocolClient {
        private final ReactorNettyTcpStompClient client;
        private final BlockingQueue<Arrival> arrivals = new LinkedBlockingQueue<>();
        private final CompletableFuture<Void> error = new CompletableFuture<>();
        private volatile StompSession session;

        Adapter(InetSocketAddress broker) {
            client = new ReactorNettyTcpStompClient(broker.getAddress().getHostAddress(), broker.getPort());
            client.setTaskScheduler(timers);
            client.setReceiptTimeLimit(1000L * PATIENCE_SECONDS);
        }

        @Override
        public void send(Message message) throws Exception {
            StompHeaders headers = withReceipt(message.address());
            message.properties().forEach(property -> headers.set(property.name(), property.text()));
            setIfGiven(headers, "persistent", message.persistent());
            setIfGiven(headers, "amq-msg-type", message.body().kind() == Body.Kind.TEXT ? "text" : "bytes");
            setIfGiven(headers, "content-type", message.contentType());
            setIfGiven(headers, "reply-to", spell(message.replyTo()));
            setIfGiven(
                    headers,
                    "correlation-id",
                    message.correlation() == null ? null : message.correlation().asText());
            awaitReceipt(session.send(headers, message.body().content().toArray()));
        }

        @Override
        public void subscribe(Address source) throws Exception {
            StompHeaders headers = withReceipt(source);
            headers.setAck("client-individual");
            setIfGiven(headers, "activemq.prefetchSize", window());
            awaitReceipt(session.subscribe(headers, this));
        }

        @Override
        public Arrival receive(Duration timeout) throws InterruptedException {
            return arrivals.poll(timeout.toMillis(), TimeUnit.MILLISECONDS);
        }

        @Override
        public void close() {
            try {
                if (!error.isDone()) {
                    session.disconnect();
                }
            } finally {
                client.shutdown();
            }
        }

        @Override
        public Type getPayloadType(StompHeaders headers) {
            return byte[].class;
        }

        @Override
        public void handleFrame(StompHeaders headers, Object payload) {
            if (headers.getSubscription() == null) {
                error.completeExceptionally(new IOException("ERROR: " + headers.getFirst("message")));
                return;
            }
            Bytes content = payload == null ? Bytes.EMPTY : Bytes.wrap((byte[]) payload);
            boolean text =
                    headers.getFirst("content-length") == null || "text".equals(headers.getFirst("amq-msg-type"));
            String correlation = headers.getFirst("correlation-id");
            Message message = Message.to(read(headers.getDestination()))
                    .body(text ? Body.text(content) : Body.bytes(content))
                    .properties(headers.toSingleValueMap().entrySet().stream()
                            .map(header -> Property.untyped(header.getKey(), header.getValue()))
                            .toList())
                    .contentType(headers.getFirst("content-type"))
                    .replyTo(read(headers.getFirst("reply-to")))
                    .correlation(correlation == null ? null : Identifier.fromText(correlation))
                    .build();
            arrivals.add(Arrival.of(message)
                    .withAcknowledgement(() -> session.acknowledge(headers.getAck(), true))
                    .withFailure(() -> session.acknowledge(headers.getAck(), false))
                    .withRedelivered("true".equals(headers.getFirst("redelivered"))));
        }

        @Override
        public void handleTransportError(StompSession lost, Throwable cause) {
            error.completeExceptionally(cause);
        }

        private StompHeaders withReceipt(Address destination) {
            StompHeaders headers = new StompHeaders();
            headers.setDestination(spell(destination));
            headers.setReceipt(UUID.randomUUID().toString());
            return headers;
        }

        private void awaitReceipt(StompSession.Receiptable frame) throws Exception {
            CompletableFuture<Void> receipt = new CompletableFuture<>();
            frame.addReceiptTask(() -> receipt.complete(null));
            await(receipt);
        }

        private <T> T await(CompletableFuture<T> answer) throws Exception {
            CompletableFuture.anyOf(error, answer).get(PATIENCE_SECONDS, SECONDS);
            return answer.join();
        }
    }
}

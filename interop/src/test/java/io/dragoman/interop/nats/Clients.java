package io.dragoman.interop.nats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.nats.client.Connection;
import io.nats.client.ErrorListener;
import io.nats.client.Message;
import io.nats.client.Nats;
import io.nats.client.Options;
import io.nats.client.Subscription;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** One test's connections with jnats, and the errors that the broker sent them. */
final class Clients implements AfterEachCallback, ErrorListener {
    static final Duration PATIENCE = Duration.ofSeconds(30);

    private final List<Connection> connections = new ArrayList<>();
    private final BlockingQueue<String> errors = new LinkedBlockingQueue<>();

    Connection connect(String url, UnaryOperator<Options.Builder> settings) throws IOException, InterruptedException {
        Options.Builder options = Options.builder()
                .server(url)
                .connectionTimeout(PATIENCE)
                .noReconnect()
                .errorListener(this);
        Connection connection = Nats.connect(settings.apply(options).build());
        connections.add(connection);
        return connection;
    }

    String nextError() throws InterruptedException {
        return errors.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }

    /** Returns once the broker has the subscription. The group may be null. */
    static Subscription subscribe(Connection connection, String subject, String group) throws Exception {
        Subscription subscription =
                group == null ? connection.subscribe(subject) : connection.subscribe(subject, group);
        connection.flush(PATIENCE);
        return subscription;
    }

    /** Returns once the broker has handled them. */
    static void publish(Connection connection, String subject, String... texts) throws Exception {
        for (String text : texts) {
            connection.publish(subject, text.getBytes(UTF_8));
        }
        connection.flush(PATIENCE);
    }

    static Message next(Subscription subscription) throws InterruptedException {
        Message message = subscription.nextMessage(PATIENCE);
        assertThat(message).as("a message from %s", subscription.getSubject()).isNotNull();
        return message;
    }

    static List<String> texts(Subscription subscription, int count) throws InterruptedException {
        List<String> texts = new ArrayList<>();
        while (texts.size() < count) {
            texts.add(new String(next(subscription).getData(), UTF_8));
        }
        return texts;
    }

    @Override
    public void errorOccurred(Connection connection, String error) {
        errors.add(error);
    }

    @Override
    public void afterEach(ExtensionContext context) throws InterruptedException {
        for (Connection connection : connections) {
            connection.close();
        }
    }
}

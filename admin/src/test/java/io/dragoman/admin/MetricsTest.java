package io.dragoman.admin;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Assurance;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.SessionOptions;
import io.dragoman.api.session.advanced.Subscription;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class MetricsTest {
    private final TestBroker broker = new TestBroker();

    @AfterEach
    void stop() {
        broker.close();
    }

    @Test
    void onlyTheDeepestQueuesAreNamedAndTheTotalsCoverAll() {
        IntStream.range(0, 150).forEach(i -> send("q" + i));
        send("z");
        send("z");
        assertThat(scrape())
                .contains(
                        "dragoman_backlog_messages 152.0",
                        "dragoman_queue_depth{queue=\"z\"} 2.0",
                        "dragoman_messages_received_total{protocol=\"http\"} 152.0")
                .filteredOn(line -> line.startsWith("dragoman_queue_depth"))
                .hasSize(Metrics.MAX_NAMED);

        broker.request("DELETE /api/v1/queues/z", "");
        assertThat(scrape()).noneMatch(line -> line.contains("\"z\""));
    }

    @Test
    void aNameStaysOneLabel() {
        Stream.of("a\"} 1\nb\u001b[2J\\", "a\"} 1\rb\u001b[2J\\", "x".repeat(5000))
                .forEach(this::send);
        assertThat(scrape())
                .filteredOn(line -> !line.startsWith("#"))
                .allMatch(line -> line.matches("dragoman_\\w+(\\{\\w+=\"([^\"\\\\\\p{C}]|\\\\.){0,220}\"})? [0-9.E]+"))
                .filteredOn(line -> line.startsWith("dragoman_queue_depth"))
                .hasSize(3);
    }

    @Test
    void theDashboardUsesOnlyMetricsThatExist() throws IOException {
        send("q");
        Session session = broker.connect(SessionOptions.of("test", "c", SessionOptions.Claim.NONE));
        Subscription subscription = Subscription.of(AddressPattern.parse("topic://t"), Assurance.AT_MOST_ONCE);
        broker.ask(done -> session.lasting().subscribe(subscription, Subscription.Replay.NEVER, done));
        broker.cluster = new TwoMembers(broker.kernel.inspector());
        Set<String> served = namesIn(String.join("\n", scrape()));
        String dashboard = new ObjectMapper()
                .readTree(Path.of("../examples/grafana.json").toFile())
                .findValuesAsText("expr")
                .toString();

        assertThat(namesIn(dashboard)).hasSizeGreaterThan(10).isSubsetOf(served);
        assertThat(namesIn(Files.readString(Path.of("../docs/monitoring.md")))).isEqualTo(served);
    }

    private static Set<String> namesIn(String text) {
        return Pattern.compile("dragoman_[a-z_]+")
                .matcher(text)
                .results()
                .map(name -> name.group())
                .collect(Collectors.toSet());
    }

    private void send(String queue) {
        broker.await(
                broker.kernel.mailroom().send(Message.to(Address.queue(queue)).build()));
    }

    private List<String> scrape() {
        return TestBroker.bodyOf(broker.request("GET /metrics", "")).lines().toList();
    }
}

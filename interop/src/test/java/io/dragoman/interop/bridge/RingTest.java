package io.dragoman.interop.bridge;

import static io.dragoman.interop.bridge.Application.MARKER;
import static io.dragoman.interop.bridge.Application.next;
import static io.dragoman.interop.bridge.Application.numbers;
import static io.dragoman.interop.bridge.Application.textOf;
import static io.dragoman.interop.bridge.Application.untilMarker;
import static io.dragoman.interop.bridge.Links.awaitConnected;
import static io.dragoman.interop.bridge.Links.awaitQueue;
import static io.dragoman.interop.bridge.Links.bridge;
import static io.dragoman.interop.bridge.Links.eventually;
import static io.dragoman.interop.bridge.Links.forward;
import static io.dragoman.interop.bridge.Links.onDemand;
import static io.dragoman.interop.bridge.Links.reloadWith;
import static io.dragoman.interop.bridge.Links.status;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Cable;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Three Dragomans in a ring, of which each dials the next. */
class RingTest {
    private static final List<Broker> RING = List.of(Links.broker(), Links.broker(), Links.broker());
    private static final List<Cable> CABLES = new ArrayList<>();

    private final List<Application> applications = new ArrayList<>();

    @BeforeAll
    static void start() throws IOException {
        RING.forEach(broker -> broker.withoutLeakDetection().launch());
        RING.forEach(Broker::awaitReady);
        for (int i = 0; i < RING.size(); i++) {
            CABLES.add(new Cable(RING.get((i + 1) % RING.size()).port()));
            String tables = bridge("next", "amqp", CABLES.get(i).port(), "")
                    + onDemand("queue://work.>")
                    + onDemand("topic://news.>")
                    + forward("out", "queue://round", "queue://round");
            reloadWith(RING.get(i), toml -> toml + tables);
        }
    }

    @BeforeEach
    void connect() throws JMSException {
        for (Broker broker : RING) {
            awaitConnected(broker, "next");
            applications.add(new Application(broker));
        }
    }

    @AfterEach
    void disconnect() throws JMSException {
        for (Application application : applications) {
            application.close();
        }
    }

    @AfterAll
    static void stop() {
        CABLES.forEach(Cable::close);
        RING.forEach(Broker::close);
    }

    @Test
    void aQueuesMessagesWaitForDemandAndFollowTheirConsumer() throws JMSException {
        at(0).send("queue://work.moving", numbers(0, 50), Map.of("dragoman_delay", 1));
        at(0).send("queue://work.moving", List.of("own id"), Map.of("dragoman_dedup_id", "7", "dragoman_delay", 1));
        awaitQueue(RING.get(0), "work.moving", "consumers", 0);
        long crossings = crossings();

        for (int place : List.of(1, 2)) {
            try (Application idle = new Application(RING.get(place))) {
                idle.idler("queue://work.moving");
                awaitQueue(RING.get(place), "work.moving", "in_flight", 51);
            }
        }
        MessageConsumer home = at(0).consumer("queue://work.moving");
        List<String> texts = new ArrayList<>();
        while (texts.size() < 51) {
            texts.add(textOf(next(home)));
        }
        assertThat(texts).startsWith(numbers(0, 50).toArray(String[]::new)).endsWith("own id");
        RING.forEach(broker -> awaitQueue(broker, "work.moving", "depth", 0));
        // Each move takes one bridge, or two if the demand came the long way first.
        assertThat(crossings() - crossings).isBetween(3L * 51, 6L * 51);

        home.close();
        RING.forEach(broker -> awaitQueue(broker, "work.moving", "consumers", 0));
    }

    @Test
    void aMessageLeavesConsumersWhoseSelectorsRefuseIt() throws JMSException {
        MessageConsumer choosy = at(0).consumer("queue://work.mixed", "colour = 'red'");
        MessageConsumer any = at(1).consumer("queue://work.mixed");
        at(0).send("queue://work.mixed", List.of("blue", MARKER), Map.of("colour", "blue"));
        assertThat(untilMarker(any)).containsExactly("blue");
        at(0).send("queue://work.mixed", List.of("red"), Map.of("colour", "red"));
        assertThat(textOf(next(choosy))).isEqualTo("red");
    }

    @Test
    void aTopicsMessagesArriveOnceEachAlsoRoundABrokenLink() throws JMSException {
        List<MessageConsumer> subscribers = List.of(
                at(0).consumer("topic://news.>"), at(1).consumer("topic://news.*"), at(2).consumer("topic://>"));
        RING.forEach(
                broker -> eventually(() -> assertThat(bridgesThatFollow(broker)).isEqualTo(2)));

        at(0).send("topic://news.a", numbers(0, 100), Map.of());
        CABLES.get(0).unplug();
        at(0).send("topic://news.a", numbers(100, 200), Map.of());
        at(0).send("topic://news.a", MARKER);
        for (MessageConsumer subscriber : subscribers) {
            assertThat(untilMarker(subscriber)).isEqualTo(numbers(0, 200));
        }

        CABLES.get(0).plugIn();
        RING.forEach(broker -> eventually(() -> assertThat(
                        broker.admin("/api/v1/overview").at("/backlog/messages").asInt())
                .isZero()));
        at(1).send("topic://news.b", MARKER);
        for (MessageConsumer subscriber : subscribers) {
            assertThat(untilMarker(subscriber)).isEmpty();
            subscriber.close();
        }
        RING.forEach(
                broker -> eventually(() -> assertThat(bridgesThatFollow(broker)).isZero()));
    }

    @Test
    void aQueueThatIsAlwaysForwardedRoundEndsAsADeadLetter() throws JMSException {
        at(0).send("queue://round", "dizzy");
        Message letter = next(at(1).consumer("queue://DLQ"));
        assertThat(letter.getStringProperty("dragoman_reason")).contains("16 bridges, which form a loop");
    }

    private Application at(int place) {
        return applications.get(place);
    }

    private static long crossings() {
        return RING.stream()
                .map(broker -> status(broker, "next"))
                .mapToLong(status ->
                        status.get("sent").asLong() + status.get("received").asLong())
                .sum();
    }

    /** How many of a broker's bridges have more than the queue that goes round. */
    private static int bridgesThatFollow(Broker broker) {
        int count = 0;
        for (JsonNode session : broker.admin("/api/v1/sessions").get("items")) {
            int always = session.get("client_id").asText().equals("next") ? 1 : 0;
            if (session.get("namespace").asText().equals("bridge")
                    && session.get("subscriptions").asInt() > always) {
                count++;
            }
        }
        return count;
    }
}

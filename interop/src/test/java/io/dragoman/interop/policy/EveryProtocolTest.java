package io.dragoman.interop.policy;

import static io.dragoman.interop.policy.Setup.awaitCount;
import static io.dragoman.interop.policy.Setup.count;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.dragoman.interop.matrix.Speaker.Language;
import io.dragoman.interop.policy.Party.Texts;
import io.dragoman.interop.support.Broker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The policies that a plugin could get wrong, with each client of the matrix. */
class EveryProtocolTest {
    @RegisterExtension
    static final Broker BROKER = new Broker().withoutLeakDetection().config(Setup.policies("""
            queue://block.>     max_messages = 2
            queue://reject.>    max_messages = 2; when_full = "reject"
            queue://sole.>      exclusive = true
            topic://pending.>   pending_limit = 10
            topic://timeout.>   slow_consumer_timeout = "300ms"
            topic://recent.>    recovery = "count"; recovery_count = 2
            topic://told.>      events = ["consumed"]
            """));

    private final List<Party> parties = new ArrayList<>();

    static Stream<Language> all() {
        return Language.all();
    }

    static Stream<Language> withProperties() {
        return Language.all().filter(Language::hasProperties);
    }

    @AfterEach
    void leave() {
        parties.forEach(Party::leave);
    }

    @ParameterizedTest
    @MethodSource("all")
    void aBlockedSenderMakesItsOwnRoomByConsuming(Language language) throws Exception {
        String queue = "queue://block." + language;
        Party party = connect(language);
        party.send(queue, "1", "2");

        CompletableFuture<Void> confirmed = party.startSending(queue, Map.of(), "the third");
        party.subscribe("topic://marker");
        assertThat(confirmed).isNotDone();
        assertThat(count(BROKER, queue, "depth")).isEqualTo(2);

        assertThat(party.subscribe(queue).next(3)).containsExactly("1", "2", "the third");
        confirmed.get(30, SECONDS);
    }

    @ParameterizedTest
    @MethodSource("all")
    void aFullQueueRefuses(Language language) throws Exception {
        String queue = "queue://reject." + language;
        Party party = connect(language);
        party.send(queue, "1", "2");

        party.expectRefusal(queue, Map.of(), "is full");
        assertThat(count(BROKER, queue, "enqueued")).isEqualTo(2);
    }

    @ParameterizedTest
    @MethodSource("withProperties")
    void aMalformedPropertyRefusesItsMessage(Language language) throws Exception {
        String queue = "queue://malformed." + language;
        Party party = connect(language);
        party.send(queue, Map.of("dragoman_dedup_id", "once"), "first", "repeat");

        party.expectRefusal(queue, Map.of("dragoman_delay", "soon"), "dragoman_delay must be a whole number");
        assertThat(count(BROKER, queue, "enqueued")).isEqualTo(1);
    }

    @ParameterizedTest
    @MethodSource("all")
    void aStalledSubscriberKeepsTheNewestAndEveryLossIsCounted(Language language) throws Exception {
        String topic = "topic://pending." + language;
        Party party = connect(language);
        Texts texts = party.subscribe(topic);
        party.valve.allow(0);
        try (Flood flood = new Flood(BROKER)) {
            while (count(BROKER, topic, "discarded") == 0) {
                assertThat(flood.sent()).isLessThan(200_000);
                flood.send(topic, 2000, 500);
            }
            party.valve.allow(Long.MAX_VALUE);

            List<Integer> numbers = new ArrayList<>();
            do {
                numbers.add(Flood.numberOf(texts.next()));
            } while (numbers.get(numbers.size() - 1) < flood.sent() - 1);
            assertThat(numbers).isSorted().hasSize(flood.sent() - count(BROKER, topic, "discarded"));
            assertThat(numbers.subList(numbers.size() - 10, numbers.size()))
                    .isEqualTo(IntStream.range(flood.sent() - 10, flood.sent())
                            .boxed()
                            .toList());
        }
    }

    @ParameterizedTest
    @MethodSource("all")
    void anAnswerDoesNotWaitBehindTheBacklog(Language language) throws Exception {
        String topic = "topic://backlog." + language;
        Party party = connect(language);
        party.send("queue://answered", "before");
        party.subscribe(topic);
        party.valve.allow(0);
        try (Flood flood = new Flood(BROKER)) {
            flood.send(topic, 384, 64 << 10);
        }

        CompletableFuture<Void> confirmed = party.startSending("queue://answered", Map.of(), "the request");
        party.valve.allow(12 << 20); // Half the backlog, and more than the sockets hold.
        confirmed.get(30, SECONDS);
        assertThat(count(BROKER, topic, "matched")).isPositive();
        party.valve.close();
    }

    @ParameterizedTest
    @MethodSource("all")
    void aSubscriberThatStaysSlowIsDisconnected(Language language) throws Exception {
        String topic = "topic://timeout." + language;
        Party party = connect(language);
        party.subscribe(topic);
        party.valve.allow(0);
        try (Flood flood = new Flood(BROKER)) {
            flood.send(topic, 192, 64 << 10);
        }

        awaitCount(BROKER, topic, "consumers", -1);
        party.valve.allow(Long.MAX_VALUE);
        await().until(party.valve::hasHungUp);
    }

    @ParameterizedTest
    @MethodSource("withProperties")
    void aGroupStaysWithItsConsumerUntilThatGoes(Language language) throws Exception {
        String queue = "queue://groups." + language;
        Map<String, String> group = Map.of("JMSXGroupID", "g");
        Party sender = connect(language);
        Party owner = connect(language);
        Texts first = owner.subscribe(queue);
        sender.send(queue, group, "1");
        assertThat(first.next()).isEqualTo("1");

        Texts second = connect(language).subscribe(queue);
        sender.send(queue, group, "2", "3", "4");
        assertThat(first.next(3)).containsExactly("2", "3", "4");

        awaitCount(BROKER, queue, "depth", 0);
        owner.leave();
        awaitCount(BROKER, queue, "consumers", 1);
        sender.send(queue, group, "5", "6");
        assertThat(second.next(2)).containsExactly("5", "6");
    }

    @ParameterizedTest
    @MethodSource("all")
    void anExclusiveQueueFailsOverInOrder(Language language) throws Exception {
        String queue = "queue://sole." + language;
        Party sender = connect(language);
        List<Party> consumers = List.of(connect(language), connect(language), connect(language));
        List<Texts> inboxes = new ArrayList<>();
        for (Party consumer : consumers) {
            inboxes.add(consumer.subscribe(queue));
        }

        for (int turn = 0; turn < consumers.size(); turn++) {
            sender.send(queue, turn + "a", turn + "b");
            assertThat(inboxes.get(turn).next(2)).containsExactly(turn + "a", turn + "b");
            awaitCount(BROKER, queue, "depth", 0);
            consumers.get(turn).leave();
            awaitCount(BROKER, queue, "consumers", consumers.size() - turn - 1);
        }
    }

    @ParameterizedTest
    @MethodSource("all")
    void aSubscriberIsToldOfADeletion(Language language) throws Exception {
        String topic = "topic://doomed." + language;
        assertThat(BROKER.http("PUT", Setup.path(topic)).statusCode()).isEqualTo(201);
        Party party = connect(language);
        party.subscribe(topic);

        assertThat(BROKER.http("DELETE", Setup.path(topic)).statusCode()).isEqualTo(200);
        party.expectToHear("was deleted|<delete ");
        assertThat(BROKER.http("GET", Setup.path(topic)).statusCode()).isEqualTo(404);
    }

    @ParameterizedTest
    @MethodSource("all")
    void aLateSubscriberGetsTheReplayAndThenLiveMessages(Language language) throws Exception {
        String topic = "topic://recent." + language;
        Party party = connect(language);
        party.send(topic, "1", "2", "3");

        Texts texts = party.subscribe(topic);
        party.send(topic, "4");
        assertThat(texts.next(3)).containsExactly("2", "3", "4");
    }

    @ParameterizedTest
    @MethodSource("all")
    void eventsCanBeRead(Language language) throws Exception {
        String topic = "topic://told." + language;
        Party party = connect(language);
        Texts events = party.subscribe("topic://$events.consumed");
        Texts texts = party.subscribe(topic);
        party.send(topic, "x");
        texts.next();

        JsonNode event = new ObjectMapper().readTree(events.next());
        assertThat(event.get("kind").asText()).isEqualTo("consumed");
        assertThat(event.get("address").asText()).isEqualTo(topic);
    }

    private Party connect(Language language) throws Exception {
        Party party = new Party(BROKER, language);
        parties.add(party);
        return party;
    }
}

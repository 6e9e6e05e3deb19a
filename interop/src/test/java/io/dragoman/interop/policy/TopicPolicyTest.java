package io.dragoman.interop.policy;

import static io.dragoman.interop.policy.Applications.at;
import static io.dragoman.interop.policy.Applications.eventWith;
import static io.dragoman.interop.policy.Applications.next;
import static io.dragoman.interop.policy.Applications.texts;
import static io.dragoman.interop.policy.Setup.awaitCount;
import static io.dragoman.interop.policy.Setup.count;
import static jakarta.jms.JMSContext.AUTO_ACKNOWLEDGE;
import static jakarta.jms.JMSContext.CLIENT_ACKNOWLEDGE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.dragoman.interop.matrix.Speaker.Language;
import io.dragoman.interop.support.Broker;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each key and property that concerns topics, through Qpid JMS. */
class TopicPolicyTest {
    @RegisterExtension
    static final Broker BROKER = new Broker().config(Setup.policies("""
            topic://keep.>          pending_limit = 3; events = ["discarded"]
            topic://keep.none       pending_limit = 0
            topic://keep.all        pending_limit = -1
            topic://keep.urgent     eviction = "lowest-priority"
            topic://keep.prices     eviction = "unique-property"; eviction_property = "STOCK"
            topic://multiple        pending_limit_multiplier = 2.5
            topic://spool           spool_limit = "64KB"
            topic://late.image      recovery = "last-image"
            topic://late.timed      recovery = "timed"; recovery_duration = "1h"
            topic://late.held       hold_until_subscribed = true
            topic://unused          subscription_expiry = "200ms"
            topic://grace.>         subscription_grace = "1h"
            topic://grace.short     subscription_grace = "200ms"
            topic://rank.high       priority = "high"
            topic://rank.low        priority = "low"
            topic://body.text       untyped_body = "text"
            topic://body.detect     untyped_body = "detect"
            """));

    @RegisterExtension
    final Applications applications = new Applications(BROKER);

    @ParameterizedTest
    @CsvSource({"newest, 3 4 5, 3", "none, '', 6", "all, 0 1 2 3 4 5, 0", "urgent, 0 2 5, 3", "prices, 0 3 5, 3"})
    void anAbsentSubscriberKeepsWhatThePolicySays(String name, String kept, int discarded) throws Exception {
        String address = "topic://keep." + name;
        Topic topic = (Topic) at(address);
        applications.usual().createSharedDurableConsumer(topic, name).close();
        for (int i = 0; i < 6; i++) {
            applications
                    .producer()
                    .setPriority("918117".charAt(i) - '0')
                    .setProperty("STOCK", "ABBBCC".substring(i, i + 1))
                    .send(topic, "" + i);
        }
        assertThat(count(BROKER, address, "discarded")).isEqualTo(discarded);
        assertThat(count(BROKER, address, "matched")).isEqualTo(6 - discarded);

        JMSConsumer back = applications.usual().createSharedDurableConsumer(topic, name);
        assertThat(String.join(" ", texts(back, 6 - discarded))).isEqualTo(kept);
    }

    @ParameterizedTest
    @CsvSource({"topic://multiple, '', 5", "topic://keep.lowered, ?consumer.maximumPendingMessageLimit=1, 1"})
    void theLimitCountsBeyondThePrefetch(String topic, String options, int waiting) throws Exception {
        JMSConsumer slow = applications.events("slow-consumer");
        JMSContext context = applications.connect(AUTO_ACKNOWLEDGE, "jms.prefetchPolicy.all=2");
        context.createConsumer(at(topic + options));
        IntStream.range(0, 20).forEach(i -> context.createProducer().send(at(topic), "" + i));

        assertThat(count(BROKER, topic, "in_flight")).isEqualTo(2);
        assertThat(count(BROKER, topic, "matched")).isEqualTo(waiting);
        assertThat(count(BROKER, topic, "discarded")).isEqualTo(18 - waiting);
        assertThat(eventWith(slow, "address", topic).get("discarded").asInt()).isPositive();
    }

    @Test
    void aDiscardIsAnEventWhereThePolicyAsks() throws Exception {
        JMSConsumer events = applications.events("discarded");
        applications.connect(AUTO_ACKNOWLEDGE, "jms.prefetchPolicy.all=0").createConsumer(at("topic://keep.told"));
        Message oldest = applications.usual().createMessage();
        oldest.setJMSCorrelationID("order-1");
        applications.producer().send(at("topic://keep.told"), oldest);
        applications.send("topic://keep.told", "2", "3", "4");

        JsonNode event = eventWith(events, "address", "topic://keep.told");
        assertThat(event.get("message_id").asText()).isEqualTo(oldest.getJMSMessageID());
        assertThat(event.get("correlation_id").asText()).isEqualTo("order-1");
    }

    @Test
    void theSpoolHasALimit() throws Exception {
        JMSConsumer stalled = stalled("topic://spool");
        try (Flood flood = new Flood(BROKER)) {
            flood.send("topic://spool", 20, 10_000);
        }

        awaitCount(BROKER, "topic://spool", "matched", 6);
        assertThat(texts(stalled, 6)).map(Flood::numberOf).containsExactly(14, 15, 16, 17, 18, 19);
    }

    @ParameterizedTest
    @CsvSource({"none, live", "image, 2 live", "timed, 1 2 live", "held, 1 2 live"})
    void whatALateSubscriberGets(String name, String expected) throws Exception {
        String topic = "topic://late." + name;
        applications.send(topic, "1", "2");
        JMSConsumer late = applications.consume(topic);
        applications.send(topic, "live");

        assertThat(texts(late, expected.split(" ").length)).containsExactly(expected.split(" "));
    }

    @Test
    void anUnusedDurableSubscriptionIsRemoved() {
        JMSConsumer consumer = applications.usual().createSharedDurableConsumer((Topic) at("topic://unused"), "u");
        applications.send("topic://unused", "x");
        assertThat(count(BROKER, "topic://unused", "consumers")).isEqualTo(1);

        consumer.close();
        awaitCount(BROKER, "topic://unused", "consumers", -1);
    }

    @Test
    void aNamedSubscriptionSurvivesABrokenConnectionButNotAGoodbye() throws Exception {
        String address = "topic://grace.long";
        breakAfterSubscribing(address);
        awaitCount(BROKER, address, "consumers", 0);
        applications.send(address, "meanwhile");

        JMSContext back = applications.connect(AUTO_ACKNOWLEDGE);
        assertThat(texts(back.createSharedConsumer((Topic) at(address), address), 1))
                .containsExactly("meanwhile");
        back.close();
        assertThat(count(BROKER, address, "consumers")).isEqualTo(-1);
    }

    @Test
    void anMqttGroupSurvivesABrokenConnectionButNotAGoodbye() throws Exception {
        String address = "topic://grace.mqtt";
        Party lost = new Party(BROKER, new Language("MQTT_5"));
        lost.send(address, "before");
        lost.subscribe("topic://$share.workers.grace.mqtt");
        lost.valve.close();
        awaitCount(BROKER, address, "consumers", 0);
        applications.send(address, "meanwhile");
        assertThat(count(BROKER, address, "matched")).isEqualTo(1);

        Party back = new Party(BROKER, new Language("MQTT_5"));
        assertThat(back.subscribe("topic://$share.workers.grace.mqtt").next()).isEqualTo("meanwhile");
        back.leave();
        awaitCount(BROKER, address, "consumers", -1);
    }

    @Test
    void theGraceEnds() throws Exception {
        breakAfterSubscribing("topic://grace.short");
        awaitCount(BROKER, "topic://grace.short", "consumers", -1);
    }

    @Test
    void aTopicOfHigherPriorityIsServedFirst() throws Exception {
        JMSConsumer stalled = stalled("topic://rank.*");
        for (String rank : List.of("low", "normal", "high")) {
            applications.send("topic://rank." + rank, rank);
        }

        assertThat(texts(stalled, 3)).containsExactly("high", "normal", "low");
    }

    @Test
    void deliveryToAnyMovesOnWhenTheChosenOneGoes() throws Exception {
        JMSContext chosen = applications.connect(CLIENT_ACKNOWLEDGE);
        JMSConsumer first = chosen.createConsumer(at("topic://any"));
        applications.producer().setProperty("dragoman_delivery", "any").send(at("topic://any"), "job");
        assertThat(texts(first, 1)).containsExactly("job");
        JMSConsumer second = applications.consume("topic://any");

        chosen.close();
        assertThat(texts(second, 1)).containsExactly("job");
    }

    @Test
    void deliveryToAnyTakesTurnsButKeepsAGroupTogether() throws Exception {
        List<JMSConsumer> both = List.of(applications.consume("topic://turns"), applications.consume("topic://turns"));
        for (String text : List.of("a1", "a2", "b1", "b2")) {
            applications
                    .producer()
                    .setProperty("dragoman_delivery", "any")
                    .setProperty("JMSXGroupID", text.substring(0, 1))
                    .send(at("topic://turns"), text);
        }
        applications.send("topic://turns", "all");

        assertThat(List.of(texts(both.get(0), 3), texts(both.get(1), 3)))
                .containsExactlyInAnyOrder(List.of("a1", "a2", "all"), List.of("b1", "b2", "all"));
    }

    @ParameterizedTest
    @CsvSource({"bytes, 21.5, false", "text, 21.5, true", "detect, 21.5, true", "detect, 2\u00011, false"})
    void aBodyWithNoHintIsTakenForWhatThePolicySays(String name, String body, boolean text) throws Exception {
        JMSConsumer consumer = applications.consume("topic://body." + name);
        Party device = new Party(BROKER, new Language("MQTT_3"));
        device.send("topic://body." + name, body);
        device.leave();

        assertThat(next(consumer)).isInstanceOf(text ? TextMessage.class : BytesMessage.class);
    }

    @Test
    void destinationsAndClientsComeAndGoAsEvents() throws Exception {
        JMSConsumer events = applications.events(">");
        BROKER.http("PUT", Setup.path("topic://made"));
        BROKER.http("DELETE", Setup.path("topic://made"));
        JMSContext visitor = applications.connect(AUTO_ACKNOWLEDGE, "jms.clientID=visitor");
        visitor.start();
        visitor.close();

        assertThat(List.of(
                        eventWith(events, "address", "topic://made"),
                        eventWith(events, "address", "topic://made"),
                        eventWith(events, "client_id", "visitor"),
                        eventWith(events, "client_id", "visitor")))
                .allSatisfy(event -> assertThat(Instant.parse(event.get("time").asText()))
                        .isAfter(Instant.now().minusSeconds(3600)))
                .map(event -> event.get("kind").asText())
                .containsExactly(
                        "destination.created", "destination.deleted", "client.connected", "client.disconnected");
    }

    @Test
    void aPatternCoversATopicThatIsDeletedAndMadeAgain() throws Exception {
        JMSConsumer consumer = applications.consume("topic://again.*");
        assertThat(BROKER.http("PUT", Setup.path("topic://again.a")).statusCode())
                .isEqualTo(201);
        assertThat(BROKER.http("DELETE", Setup.path("topic://again.a")).statusCode())
                .isEqualTo(200);

        applications.send("topic://again.a", "x");
        assertThat(texts(consumer, 1)).containsExactly("x");
    }

    private JMSConsumer stalled(String address) {
        return applications
                .connect(AUTO_ACKNOWLEDGE, "jms.prefetchPolicy.all=0")
                .createConsumer(at(address));
    }

    private void breakAfterSubscribing(String address) throws Exception {
        applications.send(address, "before");
        try (Valve valve = new Valve(BROKER)) {
            applications.connectAt(valve.port(), AUTO_ACKNOWLEDGE).createSharedConsumer((Topic) at(address), address);
            assertThat(count(BROKER, address, "consumers")).isEqualTo(1);
        }
    }
}

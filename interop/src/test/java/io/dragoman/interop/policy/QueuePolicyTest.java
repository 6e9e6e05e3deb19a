package io.dragoman.interop.policy;

import static io.dragoman.interop.policy.Applications.at;
import static io.dragoman.interop.policy.Applications.eventWith;
import static io.dragoman.interop.policy.Applications.next;
import static io.dragoman.interop.policy.Applications.texts;
import static io.dragoman.interop.policy.Setup.awaitCount;
import static io.dragoman.interop.policy.Setup.count;
import static jakarta.jms.JMSContext.SESSION_TRANSACTED;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.hivemq.client.mqtt.MqttClient;
import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.mqtt5.Mqtt5AsyncClient;
import com.hivemq.client.mqtt.mqtt5.exceptions.Mqtt5PubAckException;
import com.hivemq.client.mqtt.mqtt5.message.publish.puback.Mqtt5PubAckReasonCode;
import io.dragoman.interop.support.Broker;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import jakarta.jms.TemporaryQueue;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.qpid.protonj2.client.Client;
import org.apache.qpid.protonj2.client.Connection;
import org.apache.qpid.protonj2.client.Receiver;
import org.apache.qpid.protonj2.client.ReceiverOptions;
import org.apache.qpid.protonj2.client.Sender;
import org.apache.qpid.protonj2.client.exceptions.ClientLinkRemotelyClosedException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each key and property that concerns queues, and the terms that an AMQP consumer can ask for. */
class QueuePolicyTest {
    private static final String DISCHARGE = "\0S2"; // AMQP's descriptor, on the wire
    private static final String ROUTE = "[[route]]\nfrom = \"topic://sensors.>\"\nto = \"queue://telemetry\"\n";

    @RegisterExtension
    static final Broker BROKER = new Broker().config(ROUTE + Setup.policies("""
            queue://telemetry   max_messages = 10; when_full = "reject"
            queue://ring        max_messages = 2; when_full = "drop-oldest"
            queue://small       max_size = "25KB"; when_full = "reject"
            queue://one.>       max_messages = 1
            queue://$temp.>     max_messages = 1; when_full = "reject"
            queue://strict      dispatch = "strict-order"
            queue://brief       ttl = "100ms"; dead_letter = "queue://stale"
            queue://window      dedup_window = 2
            queue://retry       max_deliveries = 4; dead_letter = "queue://failed"
            queue://retry       redelivery_delay = "50ms"; redelivery_backoff = 1000; max_redelivery_delay = "200ms"
            """));

    @RegisterExtension
    final Applications applications = new Applications(BROKER);

    @Test
    void tenOfTwentyPublishesThroughARouteAreAcknowledged() throws Exception {
        Mqtt5AsyncClient device = MqttClient.builder()
                .useMqttVersion5()
                .serverHost(Broker.HOST)
                .serverPort(BROKER.port())
                .buildAsync();
        device.connect().get(30, SECONDS);
        List<CompletableFuture<Mqtt5PubAckReasonCode>> answers = IntStream.range(0, 20)
                .mapToObj(i -> device.publishWith()
                        .topic("sensors/7")
                        .qos(MqttQos.AT_LEAST_ONCE)
                        .payload(new byte[] {(byte) i})
                        .send()
                        .handle((result, refusal) -> refusal instanceof Mqtt5PubAckException negative
                                ? negative.getMqttMessage().getReasonCode()
                                : refusal == null ? Mqtt5PubAckReasonCode.SUCCESS : null))
                .toList();

        for (int i = 0; i < 20; i++) {
            assertThat(answers.get(i).get(30, SECONDS))
                    .isEqualTo(i < 10 ? Mqtt5PubAckReasonCode.SUCCESS : Mqtt5PubAckReasonCode.QUOTA_EXCEEDED);
        }
        assertThat(count(BROKER, "queue://telemetry", "depth")).isEqualTo(10);
        device.disconnect().get(30, SECONDS);
    }

    @Test
    void aRingKeepsTheNewest() throws Exception {
        applications.send("queue://ring", "1", "2", "3", "4");

        assertThat(count(BROKER, "queue://ring", "discarded")).isEqualTo(2);
        assertThat(texts(applications.consume("queue://ring"), 2)).containsExactly("3", "4");
    }

    @Test
    void aQueueMayBeFullByItsSize() {
        String large = "x".repeat(10_000);
        applications.send("queue://small", large, large);

        assertThatThrownBy(() -> applications.send("queue://small", large)).hasMessageContaining("(max_size)");
    }

    @Test
    void aPolicyCoversTemporaryQueues() {
        TemporaryQueue queue = applications.usual().createTemporaryQueue();
        applications.producer().send(queue, "1");

        assertThatThrownBy(() -> applications.producer().send(queue, "2")).hasMessageContaining("is full");
    }

    @Test
    void aCommitWaitsForRoom() throws Exception {
        applications.send("queue://one.commit", "1");
        try (Valve valve = new Valve(BROKER)) {
            JMSContext transacted = applications.connectAt(valve.port(), SESSION_TRANSACTED);
            transacted.createProducer().send(at("queue://one.commit"), "2");
            CompletableFuture<Void> commit = CompletableFuture.runAsync(transacted::commit, Valve::inBackground);
            await().until(() -> valve.clientSaid(DISCHARGE));
            applications.send("queue://marker", "x");
            assertThat(commit).isNotDone();

            assertThat(texts(applications.consume("queue://one.commit"), 2)).containsExactly("1", "2");
            commit.get(30, SECONDS);
        }
    }

    @Test
    void aBlockedSenderOfLargeMessagesRunsOutOfCreditWhileItIsStillRead() throws Exception {
        try (Client client = Client.create()) {
            Connection connection = client.connect(Broker.HOST, BROKER.port());
            Sender sender = connection.openSender("queue://one.large");
            sender.send(megabyte()).awaitAccepted(30, SECONDS);
            int sent = 1;
            while (sent < 40 && sender.trySend(megabyte()) != null) {
                sent++;
            }
            assertThat(sent).isBetween(2, 15);

            Receiver receiver = connection.openReceiver("queue://one.large");
            for (int i = 0; i < sent; i++) {
                assertThat(receiver.receive(30, SECONDS)).as("message %d", i).isNotNull();
            }
        }
    }

    @Test
    void anAmqpSenderIsToldOfADeletion() throws Exception {
        try (Client client = Client.create()) {
            Sender sender = client.connect(Broker.HOST, BROKER.port()).openSender("queue://doomed");
            sender.openFuture().get(30, SECONDS);
            BROKER.http("DELETE", Setup.path("queue://doomed"));

            await().untilAsserted(() -> assertThatThrownBy(
                            () -> sender.trySend(org.apache.qpid.protonj2.client.Message.create("x")))
                    .isInstanceOfSatisfying(
                            ClientLinkRemotelyClosedException.class,
                            closed -> assertThat(closed.getErrorCondition().condition())
                                    .isEqualTo("amqp:resource-deleted")));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "turns, '', 1 3, 2 4",
        "strict, '', 1 2 3 4, ''",
        "artemis, ?consumer-priority=1, '', 1 2 3 4",
        "classic, ?consumer.priority=-1, 1 2 3 4, ''",
        "alone, ?consumer.exclusive=true, '', 1 2 3 4"
    })
    void whoOfTwoConsumersIsServed(String name, String secondOptions, String toFirst, String toSecond)
            throws Exception {
        JMSConsumer first = applications.consume("queue://" + name);
        JMSConsumer second = applications.consume("queue://" + name + secondOptions);
        applications.send("queue://" + name + secondOptions, "1", "2", "3", "4");

        assertThat(String.join(" ", texts(first, (toFirst.length() + 1) / 2))).isEqualTo(toFirst);
        assertThat(String.join(" ", texts(second, (toSecond.length() + 1) / 2))).isEqualTo(toSecond);
    }

    @Test
    void aLinkPropertySetsThePriority() throws Exception {
        try (Client client = Client.create()) {
            Connection connection = client.connect(Broker.HOST, BROKER.port());
            connection.openReceiver("ranked").openFuture().get(30, SECONDS);
            Receiver preferred =
                    connection.openReceiver("ranked", new ReceiverOptions().properties(Map.of("priority", 5)));
            preferred.openFuture().get(30, SECONDS);
            connection.openSender("ranked").send(org.apache.qpid.protonj2.client.Message.create("x"));

            assertThat(preferred.receive(30, SECONDS)).isNotNull();
        }
    }

    @Test
    void aWildcardReadsQueuesThatAreMadeLater() throws Exception {
        applications.send("queue://wild.a", "a");
        JMSConsumer consumer = applications.consume("queue://wild.*");
        applications.send("queue://wild.b", "b");

        assertThat(texts(consumer, 2)).containsExactlyInAnyOrder("a", "b");
    }

    @Test
    void aNegativeSequenceEndsAGroup() throws Exception {
        JMSConsumer first = applications.consume("queue://ended");
        JMSConsumer second = applications.consume("queue://ended");
        for (int sequence : new int[] {1, -1}) {
            sendInGroup("queue://ended", sequence);
            assertThat(next(first).getIntProperty("JMSXGroupSeq")).isEqualTo(sequence);
        }

        awaitCount(BROKER, "queue://ended", "depth", 0);
        sendInGroup("queue://ended", 1);
        assertThat(next(second).getIntProperty("JMSXGroupSeq")).isEqualTo(1);
    }

    @Test
    void theSequenceCrossesProtocols() throws Exception {
        try (Flood stomp = new Flood(BROKER)) {
            stomp.send("queue://from-stomp", 1, 1, number -> "JMSXGroupID:g\nJMSXGroupSeq:-1\n");
            assertThat(next(applications.consume("queue://from-stomp")).getIntProperty("JMSXGroupSeq"))
                    .isEqualTo(-1);

            stomp.subscribe("queue://to-stomp", "");
            sendInGroup("queue://to-stomp", 7);
            assertThat(stomp.nextFrame()).contains("\nJMSXGroupSeq:7\n");
        }
    }

    @Test
    void redeliveryWaitsLongerUpToALimitAndThenGivesUp() throws Exception {
        JMSConsumer events = applications.events("dead-lettered");
        JMSContext transacted = applications.connect(SESSION_TRANSACTED);
        JMSConsumer consumer = transacted.createConsumer(at("queue://retry"));
        applications.send("queue://retry", "poison");
        next(consumer);

        // Without the limit, the second wait would be longer than the test's patience.
        for (long leastMillis : new long[] {50, 200, 200}) {
            long failedAt = System.currentTimeMillis();
            transacted.rollback();
            next(consumer);
            assertThat(System.currentTimeMillis() - failedAt).isGreaterThanOrEqualTo(leastMillis - 10);
        }
        transacted.rollback();

        Message dead = next(applications.consume("queue://failed"));
        assertThat(dead.getStringProperty("dragoman_source")).isEqualTo("queue://retry");
        assertThat(eventWith(events, "address", "queue://retry").get("reason").asText())
                .isEqualTo("delivery failed 4 times")
                .isEqualTo(dead.getStringProperty("dragoman_reason"));
    }

    @Test
    void aMessageExpiresWithNoConsumerAndItsSenderIsTold() throws Exception {
        JMSConsumer events = applications.events("expired");
        applications
                .producer()
                .setProperty("dragoman_notify_failure", "queue://notices")
                .setJMSCorrelationID("order-1")
                .send(at("queue://brief"), "late");

        for (JMSConsumer told : List.of(events, applications.consume("queue://notices"))) {
            JsonNode event = eventWith(told, "correlation_id", "order-1");
            assertThat(event.get("kind").asText()).isEqualTo("expired");
        }
        assertThat(texts(applications.consume("queue://stale"), 1)).containsExactly("late");
    }

    @Test
    void aDelayedMessageIsOvertaken() throws Exception {
        JMSConsumer consumer = applications.consume("queue://delayed");
        applications.producer().setProperty("dragoman_delay", 3_600_000).send(at("queue://delayed"), "in an hour");
        applications.producer().setProperty("dragoman_delay", "50").send(at("queue://delayed"), "soon");

        assertThat(texts(consumer, 1)).containsExactly("soon");
    }

    @Test
    void aRepeatIsDroppedWithinTheWindow() throws Exception {
        for (String id : List.of("a", "b", "a", "c", "d", "a")) {
            applications.producer().setProperty("dragoman_dedup_id", id).send(at("queue://window"), id);
        }

        assertThat(texts(applications.consume("queue://window"), 5)).containsExactly("a", "b", "c", "d", "a");
    }

    @ParameterizedTest
    @CsvSource({
        "dragoman_delivery, some, must be all or any",
        "dragoman_notify_failure, nowhere, must be an address",
        "dragoman_dedup_id, '', must be from 1 to 256 characters",
        "dragoman_dealy, 1, there is no property"
    })
    void aMalformedPropertyCostsOnlyItsMessage(String name, String value, String reason) {
        assertThatThrownBy(
                        () -> applications.producer().setProperty(name, value).send(at("queue://checked"), "bad"))
                .hasMessageContainingAll(name, reason);

        applications.send("queue://checked", "good");
    }

    private void sendInGroup(String address, int sequence) {
        applications
                .producer()
                .setProperty("JMSXGroupID", "g")
                .setProperty("JMSXGroupSeq", sequence)
                .send(at(address), "x");
    }

    private static org.apache.qpid.protonj2.client.Message<byte[]> megabyte() {
        return org.apache.qpid.protonj2.client.Message.create(new byte[1 << 20]);
    }
}

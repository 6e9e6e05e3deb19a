package io.dragoman.interop.xmpp;

import static io.dragoman.interop.xmpp.RawStream.bound;
import static io.dragoman.interop.xmpp.RawStream.pubsub;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.dragoman.interop.support.Broker;
import java.util.List;
import java.util.stream.IntStream;
import org.jivesoftware.smackx.pubsub.Subscription;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Subscriptions by bare address, and acknowledgements. */
class DurableTest {
    @RegisterExtension
    static final Broker BROKER = new Broker().config("""
            [[policy]]
            match = "queue://full"
            max_messages = 1
            when_full = "block"
            """);

    private static final String SUBSCRIPTIONS = pubsub("get", "<subscriptions/>");

    @Test
    void subscriptionsByBareAddressOutliveTheConnectionAndTheBroker() throws Exception {
        try (Smack dave = Smack.as(BROKER, "dave", "old")) {
            dave.node("kept").subscribe(dave.jid().asBareJid());
            dave.node("queue://kept").subscribe(dave.jid().asBareJid());
            dave.subscribe("passing");
        }
        try (RawStream writer = bound(BROKER, null, "r")) {
            writer.publish("passing", "missed").publish("kept", "1", "2").publish("queue://kept", "job");
        }
        BROKER.killAndRestart();

        try (Smack dave = Smack.as(BROKER, "dave", "new")) {
            assertThat(dave.bodies(3))
                    .containsExactlyInAnyOrder("1", "2", "job")
                    .containsSubsequence("1", "2");
            assertThat(dave.pubsub().getSubscriptions())
                    .extracting(Subscription::getNode)
                    .containsExactlyInAnyOrder("kept", "queue://kept");
            dave.node("queue://kept").unsubscribe("dave@localhost");
        }
        try (Smack dave = Smack.as(BROKER, "dave", "newer")) {
            dave.publish("kept", "marker");
            assertThat(dave.next().body()).isEqualTo("marker");
            assertThat(dave.pubsub().getSubscriptions())
                    .extracting(Subscription::getNode)
                    .containsExactly("kept");
        }
    }

    @Test
    void aResourceGetsItsAccountsEventsOnlyOnceItIsAvailable() {
        try (RawStream first = bound(BROKER, "erin", "first")) {
            first.succeed(pubsub("set", "<subscribe node='waits' jid='erin@localhost'/>"));
            first.send("</stream:stream>").socket.awaitClose();
        }
        try (RawStream second = bound(BROKER, "erin", "second")) {
            second.ask("<presence><priority>-1</priority></presence>");
            second.publish("waits", "kept").expectNothing();

            Xml event = second.send("<presence/>").skipTo("message");
            assertThat(event.body() + " to " + event.get("to")).isEqualTo("kept to erin@localhost");
        }
    }

    @Test
    void resourcesShareASubscriptionAndAnyMayEndIt() throws Exception {
        try (Smack desk = Smack.as(BROKER, "frank", "desk");
                Smack phone = Smack.as(BROKER, "frank", "phone")) {
            desk.node("shared").subscribe(desk.jid().asBareJid());
            await().until(() ->
                    subscriptionsOf("shared").findValuesAsText("consumers").equals(List.of("2")));
            desk.publish("shared", "1", "2", "3", "4");
            await().until(() -> desk.waiting() + phone.waiting() == 4);

            phone.node("shared").unsubscribe("frank@localhost");

            assertThat(subscriptionsOf("shared")).isEmpty();
            assertThat(desk.pubsub().getSubscriptions()).isEmpty();
            List<String> bodies = desk.bodies(desk.waiting());
            bodies.addAll(phone.bodies(phone.waiting()));
            assertThat(bodies).containsExactlyInAnyOrder("1", "2", "3", "4");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"topic://doomed", "queue://doomed"})
    void deletingANodeEndsItsDurableSubscriptions(String node) throws Exception {
        try (Smack gina = Smack.as(BROKER, "gina", "r")) {
            gina.node(node).subscribe(gina.jid().asBareJid());
            gina.pubsub().deleteNode(node);
            assertThat(gina.next().first("delete").get("node")).isEqualTo(node);
        }
        try (Smack gina = Smack.as(BROKER, "gina", "r")) {
            assertThat(gina.pubsub().getSubscriptions()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"topic", "queue"})
    void aSubscriberThatWasAwayDoesNotBringADeletedNodeBack(String kind) {
        String node = kind + "://gone";
        try (RawStream leaving = bound(BROKER, "hana", kind)) {
            leaving.succeed(subscription("subscribe", node, "hana"));
            leaving.send("</stream:stream>").socket.awaitClose();
        }
        try (RawStream owner = bound(BROKER, null, "r")) {
            owner.succeed(deletion(node));
        }

        try (RawStream back = bound(BROKER, "hana", kind)) {
            back.ask("<presence/>");

            assertThat(back.succeed(SUBSCRIPTIONS).all("subscription")).isEmpty();
            assertThat(BROKER.http("GET", "/api/v1/" + kind + "s/gone").statusCode())
                    .isEqualTo(404);
        }
    }

    @Test
    void subscribingRightBehindADeletionMakesASubscription() {
        try (RawStream stream = bound(BROKER, "ines", "r").publish("queue://anew", "old")) {
            stream.succeed(SUBSCRIPTIONS);

            stream.succeed(deletion("queue://anew") + subscription("subscribe", "queue://anew", "ines"));

            assertThat(stream.next().first("subscription").get("subscription")).isEqualTo("subscribed");
            assertThat(stream.succeed(SUBSCRIPTIONS).all("subscription")).hasSize(1);
        }
    }

    @Test
    void theGoodbyeWaitsUntilTheOtherResourcesHaveLetGoOfASubscription() {
        try (RawStream desk = bound(BROKER, "jana", "desk");
                RawStream phone = bound(BROKER, "jana", "phone")) {
            desk.succeed(pubsub("set", "<create node='parting'/>"));
            desk.succeed(subscription("subscribe", "parting", "jana"));
            phone.succeed(subscription("subscribe", "parting", "jana"));

            phone.send(subscription("unsubscribe", "parting", "jana") + "</stream:stream>");

            assertThat(new String(phone.socket.awaitClose(), UTF_8)).contains("type='result'");
            assertThat(subscriptionsOf("parting")).isEmpty();
        }
    }

    @Test
    void aShortVisitIsNotToldThatItsSubscriptionsHaveEnded() {
        try (RawStream first = bound(BROKER, "kira", "first");
                RawStream visit = new RawStream(BROKER)) {
            first.succeed(subscription("subscribe", "visited", "kira"));

            visit.send(RawStream.login("kira", "visit") + "<presence/></stream:stream>");

            assertThat(new String(visit.socket.awaitClose(), UTF_8))
                    .contains("kira@localhost/visit")
                    .doesNotContain("<subscription");
        }
    }

    @Test
    void anAnonymousAccountLeavesNoSubscriptionBehind() throws Exception {
        try (Smack guest = Smack.anonymous(BROKER.port())) {
            guest.node("guests").subscribe(guest.jid().asBareJid());
            guest.publish("guests", "hello");
            assertThat(guest.next().body()).isEqualTo("hello");
            assertThat(subscriptionsOf("guests")).hasSize(1);
        }
        await().until(() -> subscriptionsOf("guests").isEmpty());
    }

    @Test
    void whatADeadClientHadNotAcknowledgedIsRedelivered() {
        try (RawStream writer = bound(BROKER, null, "r").publish("queue://acked", "1", "2", "3");
                RawStream doomed =
                        bound(BROKER, null, "r").withAcknowledgements().subscribe("queue://acked")) {
            assertThat(doomed.next().all("header")).isEmpty();
            doomed.skipTo("r");
            doomed.acknowledge(2); // The subscription's result, and one message.
            awaitDepth("acked", 2);

            doomed.socket.reset();

            writer.subscribe("queue://acked");
            Xml again = writer.next();
            assertThat(List.of(again.body(), writer.next().body())).containsExactly("2", "3");
            assertThat(again.first("header").get("name")).isEqualTo("Redelivered");
        }
    }

    @Test
    void withoutAcknowledgementsAMessageIsSettledWhenWritten() {
        try (RawStream stream = bound(BROKER, null, "r").publish("queue://written", "1")) {
            awaitDepth("written", 1);
            stream.subscribe("queue://written");
            awaitDepth("written", 0);
        }
    }

    @Test
    void aClientHoldsAHundredMessagesAndLeavingReturnsThemUntried() {
        try (RawStream writer = bound(BROKER, null, "r");
                RawStream holder = bound(BROKER, null, "r").withAcknowledgements()) {
            writer.publish(
                    "queue://held",
                    IntStream.range(0, 101).mapToObj(Integer::toString).toArray(String[]::new));
            holder.subscribe("queue://held");
            IntStream.range(0, 100).forEach(unused -> holder.next());
            assertThat(writer.subscribe("queue://held").next().body()).isEqualTo("100");

            holder.acknowledge(holder.stanzas - 1).send("</stream:stream>");

            Xml returned = writer.next();
            assertThat(returned.body()).isEqualTo("99");
            assertThat(returned.all("header")).isEmpty();
        }
    }

    @Test
    void whatWasWrittenBeforeUnsubscribingCanStillBeAcknowledged() {
        try (RawStream writer = bound(BROKER, null, "r").publish("queue://late", "mine");
                RawStream reader =
                        bound(BROKER, null, "r").withAcknowledgements().subscribe("queue://late")) {
            reader.next();
            reader.succeed(pubsub("set", "<unsubscribe node='queue://late' jid='" + reader.jid + "'/>"));
            writer.publish("queue://late", "marker").subscribe("queue://late");
            assertThat(writer.next().body()).isEqualTo("marker");

            reader.acknowledge(reader.stanzas);

            awaitDepth("late", 0);
            await().until(() ->
                    BROKER.admin("/api/v1/queues/late").get("consumers").asInt() == 1);
            writer.expectNothing();
        }
    }

    @Test
    void aClientThatWasNotReadyIsAskedAgain() {
        try (RawStream writer = bound(BROKER, null, "r").publish("queue://slow", "1");
                RawStream reader =
                        bound(BROKER, null, "r").withAcknowledgements().subscribe("queue://slow")) {
            reader.skipTo("r");
            reader.acknowledge(0).skipTo("r");
            reader.acknowledge(reader.stanzas);

            awaitDepth("slow", 0);
        }
    }

    @Test
    void theBrokerAcknowledgesAStanzaOnlyAfterItsMessageIsStored() {
        try (RawStream stream = bound(BROKER, null, "r")) {
            stream.expectNothing();
            stream.withAcknowledgements()
                    .send(RawStream.publication("queue://stored", RawStream.envelope("x"))
                            + "<r xmlns='urn:xmpp:sm:3'/>");

            assertThat(stream.next().get("type")).isEqualTo("result");
            assertThat(stream.next().get("h")).isEqualTo("1");
            assertThat(stream.ask("<enable xmlns='urn:xmpp:sm:3'/>").condition())
                    .isEqualTo("unexpected-request");
        }
    }

    @Test
    void aMessageThatAFullQueueHoldsBackHoldsBackTheAcknowledgementAndTheGoodbye() {
        try (RawStream writer =
                        bound(BROKER, null, "r").publish("queue://full", "1").withAcknowledgements();
                RawStream reader = bound(BROKER, null, "r")) {
            writer.send(RawStream.publication("queue://full", RawStream.envelope("2")) + "<r xmlns='urn:xmpp:sm:3'/>");
            writer.publish("elsewhere", "overtakes").expectNothing();
            writer.send("</stream:stream>");

            reader.subscribe("queue://full");

            assertThat(List.of(reader.next().body(), reader.next().body())).containsExactly("1", "2");
            assertThat(writer.next().first("publish").get("node")).isEqualTo("queue://full");
            assertThat(writer.next().get("h")).isEqualTo("3");
            assertThat(new String(writer.socket.awaitClose(), UTF_8)).endsWith("</stream:stream>");
        }
    }

    private static String subscription(String request, String node, String user) {
        return pubsub("set", "<" + request + " node='" + node + "' jid='" + user + "@localhost'/>");
    }

    private static String deletion(String node) {
        return pubsub("set", "<delete node='" + node + "'/>").replace("/pubsub'>", "/pubsub#owner'>");
    }

    private static JsonNode subscriptionsOf(String topic) {
        return BROKER.admin("/api/v1/topics/" + topic).get("subscriptions");
    }

    private static void awaitDepth(String queue, int depth) {
        await().until(() -> BROKER.admin("/api/v1/queues/" + queue).get("depth").asInt() == depth);
    }
}

package io.dragoman.interop.xmpp;

import static io.dragoman.interop.xmpp.RawStream.bound;
import static io.dragoman.interop.xmpp.RawStream.envelope;
import static io.dragoman.interop.xmpp.RawStream.publication;
import static io.dragoman.interop.xmpp.RawStream.pubsub;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.hivemq.client.mqtt.mqtt5.datatypes.Mqtt5UserProperties;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5Publish;
import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.RawSocket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.jivesoftware.smackx.disco.packet.DiscoverItems;
import org.jivesoftware.smackx.pubsub.Item;
import org.jivesoftware.smackx.pubsub.LeafNode;
import org.jivesoftware.smackx.pubsub.PayloadItem;
import org.jivesoftware.smackx.pubsub.SimplePayload;
import org.jivesoftware.smackx.pubsub.Subscription;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PubSubTest {
    @RegisterExtension
    static final Broker BROKER = new Broker().config("""
            [[route]]
            from = "topic://routed.{device}"
            to = "queue://routed"
            properties = { device = "{device}" }
            """);

    @AutoClose
    final Smack alice = Smack.anonymous(BROKER.port());

    @AutoClose
    final Smack bob = Smack.anonymous(BROKER.port());

    PubSubTest() throws Exception {}

    @ParameterizedTest
    @ValueSource(strings = {"topic://life", "queue://life"})
    void aNodeIsCreatedDiscoveredAndDeleted(String name) throws Exception {
        assertThat(Smack.refusalOf(() -> bob.pubsub().getNode(name))).isEqualTo("item-not-found");
        alice.pubsub().createNode(name);
        assertThat(Smack.refusalOf(() -> bob.pubsub().createNode(name))).isEqualTo("conflict");
        assertThat(bob.pubsub().discoverNodes(null).getItems())
                .extracting(DiscoverItems.Item::getNode)
                .contains(name);
        bob.subscribe(name);

        assertThat(alice.pubsub().deleteNode(name)).isTrue();

        assertThat(bob.next().first("delete").get("node")).isEqualTo(name);
        assertThat(bob.pubsub().getSubscriptions()).isEmpty();
        assertThat(bob.pubsub().discoverNodes(null).getItems())
                .extracting(DiscoverItems.Item::getNode)
                .doesNotContain(name);
        assertThat(alice.pubsub().deleteNode(name)).isFalse();
    }

    @Test
    void anInstantNodeCarriesItemsToItsListeners() throws Exception {
        LeafNode node = alice.pubsub().createNode();
        LeafNode watched = bob.pubsub().getLeafNode(node.getId());
        BlockingQueue<String> ids = new LinkedBlockingQueue<>();
        watched.addItemEventListener(event -> event.getItems().forEach(item -> ids.add(((Item) item).getId())));
        watched.subscribe(bob.jid());

        node.publish(List.of(new PayloadItem<>("one", new SimplePayload("<t xmlns='urn:t'/>")), new Item("two")));

        await().untilAsserted(() -> assertThat(ids).containsExactlyInAnyOrder("one", "two"));
    }

    @Test
    void eachSubscriberHearsOfANodeAsItSpelledItUntilItUnsubscribes() throws Exception {
        alice.subscribe("topic://spelled").subscribe("marker");
        bob.subscribe("spelled").subscribe("spelled").subscribe("marker");
        assertThat(bob.pubsub().getSubscriptions())
                .extracting(Subscription::getNode)
                .containsExactly("spelled", "marker");

        alice.publish("spelled", "first");
        assertThat(alice.next().first("items").get("node")).isEqualTo("topic://spelled");
        assertThat(bob.next().first("items").get("node")).isEqualTo("spelled");

        bob.node("topic://spelled").unsubscribe(bob.jid().toString());
        alice.publish("spelled", "unheard");
        alice.publish("marker", "marker");
        assertThat(bob.next().body()).isEqualTo("marker");
    }

    @ParameterizedTest
    @ValueSource(strings = {"topic://", "queue://"})
    void aWildcardsEventsNameBothNodes(String scheme) throws Exception {
        bob.subscribe(scheme + "wild.*.>");

        alice.publish(scheme + "wild", "no match");
        alice.publish(scheme + "wild.7.temp", "21");
        Xml event = bob.next();
        alice.pubsub().deleteNode(scheme + "wild.7.temp");

        assertThat(event.first("items").get("node")).isEqualTo(scheme + "wild.7.temp");
        assertThat(event.first("header").text()).isEqualTo(scheme + "wild.*.>");
        assertThat(bob.next().first("delete").get("node")).isEqualTo(scheme + "wild.7.temp");
        alice.publish(scheme + "wild.8", "goes on");
        assertThat(bob.next().body()).isEqualTo("goes on");
    }

    @Test
    void theLastItemIsTheRetainedValue() throws Exception {
        assertThat(bob.node("last").getItems()).isEmpty();
        alice.publish("last", "old", "new");
        alice.node("last")
                .publish(Smack.item("<message xmlns='urn:dragoman:0' retain='false'><body>a</body></message>"));
        alice.node("last").publish(Smack.item("<message xmlns='urn:dragoman:0' reply-to='r'><body>b</body></message>"));

        Xml last = bob.subscribe("last").next();
        assertThat(last.body()).isEqualTo("new");
        assertThat(last.all("delay")).hasSize(1);
        assertThat(bob.node("last").<Item>getItems())
                .extracting(Item::getId)
                .containsExactly(last.first("item").get("id"));
        assertThat(bob.node("last").getItems(List.of("another"))).isEmpty();
        try (Device device = new Device(BROKER).subscribe("last")) {
            assertThat(device.nextText()).isEqualTo("new");
            device.publish("last", message -> message.retain(true).payload(new byte[] {1}));
        }
        assertThat(bob.next().all("delay")).isEmpty();
        assertThat(alice.subscribe("last").next().body()).isEqualTo("AQ==");
    }

    @Test
    void theSubscribersOfAQueueCompete() throws Exception {
        alice.subscribe("queue://work");
        bob.subscribe("queue://work");
        List<String> jobs = IntStream.range(0, 500).mapToObj(Integer::toString).toList();

        alice.node("queue://work")
                .publish(jobs.stream().map(job -> Smack.item(envelope(job))).toList());

        await().until(() -> alice.waiting() + bob.waiting() == jobs.size());
        List<String> done = alice.bodies(alice.waiting());
        assertThat(done).isNotEmpty().hasSizeLessThan(jobs.size());
        done.addAll(bob.bodies(bob.waiting()));
        assertThat(done).containsExactlyInAnyOrderElementsOf(jobs);
        await().until(() -> BROKER.admin("/api/v1/queues/work").get("depth").asInt() == 0);
    }

    @Test
    void aPayloadReachesXmppUnchangedAndOthersAsXmlText() throws Exception {
        String payload = "<p:t xmlns:p='urn:p' xmlns:q='urn:q' p:kind='q:name' a='&#10;'>x&#13;<plain xmlns=''/></p:t>";
        try (RawStream reader = bound(BROKER, null, "r").subscribe("payload");
                RawStream writer = bound(BROKER, null, "r");
                Device device = new Device(BROKER).subscribe("payload")) {
            writer.succeed(publication("payload", payload));

            assertThat(reader.next().source()).contains(payload);
            Mqtt5Publish copy = device.next();
            assertThat(new String(copy.getPayloadAsBytes(), UTF_8)).isEqualTo(payload);
            assertThat(copy.getContentType().orElseThrow()).hasToString("application/xml");
        }
    }

    @Test
    void aRoutesPropertiesJoinTheSendersOwn() throws Exception {
        bob.subscribe("queue://routed");

        alice.node("routed.7")
                .publish(Smack.item(
                        "<message xmlns='urn:dragoman:0'><property name='unit'>C</property><body>21</body></message>"));

        assertThat(bob.next().all("property"))
                .extracting(property -> property.get("name") + "=" + property.text())
                .contains("unit=C", "device=7", "dragoman_source=topic://routed.7");
    }

    @Test
    void aRoutesPropertiesStandBesideAPayloadOfAnotherKind() throws Exception {
        bob.subscribe("queue://routed");

        alice.node("routed.8").publish(Smack.item("<reading xmlns='urn:example'>21</reading>"));

        Xml event = bob.next();
        assertThat(event.first("item").all("*")).extracting(Xml::name).containsExactly("reading");
        assertThat(event.all("property"))
                .extracting(property -> property.get("name") + "=" + property.text())
                .containsExactlyInAnyOrder("device=8", "dragoman_source=topic://routed.8");
    }

    @Test
    void aRepeatOfARefusedSubscriptionIsRefusedToo() {
        try (RawStream owner = bound(BROKER, null, "r");
                RawStream other = bound(BROKER, null, "r")) {
            owner.succeed(pubsub("set", "<create node='queue://$temp.private'/>"));

            other.send(pubsub("set", "<subscribe node='queue://$temp.private' jid='" + other.jid + "'/>")
                    .repeat(2));

            assertThat(other.next().get("type")).isEqualTo("error");
            assertThat(other.next().get("type")).isEqualTo("error");
        }
    }

    @Test
    void textStaysTextAndWhatXmlCannotHoldTravelsAsBase64() throws Exception {
        try (RawStream reader = bound(BROKER, null, "r").subscribe("texts");
                Device device = new Device(BROKER)) {
            for (String text : List.of("</body></message>", "a\r\nb ]]> &amp;", "bell \u0007", "\uffff", "\0")) {
                device.publish(
                        "texts",
                        message -> message.contentType("text/plain")
                                .userProperties(Mqtt5UserProperties.builder()
                                        .add("'\"<", "</property>")
                                        .build())
                                .payload(text.getBytes(UTF_8)));

                Xml envelope = reader.next().first("message");
                boolean held = text.length() > 6;
                assertThat(envelope.get("encoding")).isEqualTo(held ? "text" : "base64");
                assertThat(envelope.body()).isEqualTo(held ? text : RawStream.base64(text));
                assertThat(envelope.first("property").get("name")).isEqualTo("'\"<");
                assertThat(envelope.first("property").text()).isEqualTo("</property>");
            }
            try (RawSocket stomp = BROKER.socket()) {
                stomp.sendText("CONNECT\naccept-version:1.2\nhost:h\n\n\0SEND\ndestination:/topic/texts\n\1:\2\n\nx\0");

                Xml property = reader.next().first("property");
                assertThat(List.of(property.get("name"), property.get("encoding"), property.text()))
                        .containsExactly("base64:AQ==", "base64", "Ag==");
            }
        }
    }

    @Test
    void aCorrelationValueThatXmlCannotHoldComesBackAsItWas() throws Exception {
        try (RawStream service = bound(BROKER, null, "r").subscribe("requests");
                Device device = new Device(BROKER).subscribe("replies/7")) {
            device.publish(
                    "requests", message -> message.responseTopic("replies/7").correlationData(new byte[] {0, 1}));

            Xml request = service.next().first("message");
            service.succeed(publication(
                    request.get("reply-to"),
                    "<message xmlns='urn:dragoman:0' correlation-id='" + request.get("correlation-id") + "'/>"));

            assertThat(device.next().getCorrelationData()).contains(ByteBuffer.wrap(new byte[] {0, 1}));
        }
    }

    @Test
    void requestsForItemsAreAllAnsweredBeforeTheStreamCloses() {
        try (RawStream stream = bound(BROKER, null, "r").publish("asked", "last")) {
            stream.send(pubsub("get", "<items node='asked'/>").repeat(20) + "</stream:stream>");

            assertThat(new String(stream.socket.awaitClose(), UTF_8).split("<body>last"))
                    .hasSize(21);
        }
    }

    @Test
    void aClientThatAsksForMuchAndReadsNothingIsDisconnected() {
        try (RawStream greedy = bound(BROKER, null, "r").subscribe("n".repeat(60_000))) {
            greedy.send(pubsub("get", "<subscriptions/>").repeat(2000));

            BROKER.awaitLog(greedy.socket.localPort() + ": the client does not read the answers");
        }
    }

    @Test
    void aClientMayHave1024SubscriptionsAndRooms() {
        String join = "<presence to='many.%d@topics.localhost/me'/>";
        try (RawStream stream = bound(BROKER, null, "r")) {
            String subscribe = pubsub("set", "<subscribe node='many.%d' jid='" + stream.jid + "'/>");
            for (String request : List.of(subscribe, join)) {
                stream.send(
                        IntStream.range(0, 1024).mapToObj(request::formatted).collect(joining()));
                IntStream.range(0, 1024).forEach(unused -> stream.skipTo(request.equals(join) ? "message" : "iq"));

                assertThat(stream.ask(request.formatted(1024)).condition()).isEqualTo("resource-constraint");
            }
        }
    }

    @Test
    void nodesComeInPages() {
        try (RawStream stream = bound(BROKER, null, "r")) {
            List<String> nodes = List.of("queue://zz.1", "queue://zz.2", "topic://0.1", "topic://0.2");
            nodes.forEach(node -> stream.succeed(pubsub("set", "<create node='" + node + "'/>")));
            String query = "<iq type='get' id='1' to='pubsub.localhost'>"
                    + "<query xmlns='http://jabber.org/protocol/disco#items'><set xmlns='http://jabber.org/protocol/rsm'>"
                    + "<max>%d</max><after>%s</after></set></query></iq>";

            Xml first = stream.succeed(query.formatted(3, "queue://zz"));
            Xml second = stream.succeed(query.formatted(1, first.first("last").text()));

            assertThat(first.all("item")).extracting(item -> item.get("node")).isEqualTo(nodes.subList(0, 3));
            assertThat(second.all("item")).extracting(item -> item.get("node")).isEqualTo(nodes.subList(3, 4));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            set | <publish/> | bad-request
            set | <publish node='a.*'/> | bad-request
            set | <publish node='queue://'/> | bad-request
            set | <publish node='queue://$temp.gone'/> | item-not-found
            set | <publish node='a'><item><x/><y/></item></publish> | bad-request
            set | <publish node='a'><item>text</item></publish> | bad-request
            set | <publish node='a'/><publish-options><x xmlns='jabber:x:data'/></publish-options> | feature-not-implemented
            set | <subscribe node='a' jid='other@localhost'/> | bad-request
            set | <subscribe node='a.>.b' jid='refused@localhost/r'/> | bad-request
            set | <subscribe node='topic://$temp.gone' jid='refused@localhost'/> | item-not-found
            set | <unsubscribe node='a' jid='refused@localhost'/> | unexpected-request
            set | <retract node='a'/> | feature-not-implemented
            get | <items node='queue://a'/> | feature-not-implemented
            get | <publish node='a'/> | bad-request
            get | "" | bad-request
            """)
    void aBadRequestIsRefused(String type, String request, String condition) {
        try (RawStream stream = bound(BROKER, "refused", "r")) {
            assertThat(stream.ask(pubsub(type, request)).condition()).isEqualTo(condition);
            assertThat(stream.succeed(pubsub("get", "<subscriptions/>")).all("subscription"))
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ttl='soon'>",
                "priority='-1'>",
                "encoding='hex'>",
                "retain='maybe'>",
                "reply-to=''>",
                "encoding='base64'><body>!</body>",
                "><property/>",
                "><body><b/></body>",
                "><property name='dragoman_delay'>later</property>"
            })
    void aBadEnvelopeIsRefused(String envelope) {
        try (RawStream stream = bound(BROKER, null, "r")) {
            String payload = "<message xmlns='urn:dragoman:0' " + envelope + "</message>";

            assertThat(stream.ask(publication("a", payload)).condition()).isEqualTo("bad-request");
        }
    }
}

package io.dragoman.interop.limits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.dragoman.interop.matrix.Speaker;
import io.dragoman.interop.support.Broker;
import jakarta.jms.JMSContext;
import jakarta.jms.MapMessage;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.qpid.protonj2.client.Client;
import org.apache.qpid.protonj2.client.DeliveryState;
import org.apache.qpid.protonj2.client.Message;
import org.apache.qpid.protonj2.client.Sender;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Under -Xmx256m, a client of each protocol is served beside crowds that misbehave. A crowd has all protocols in equal
 * parts, or those that {@code -Ddragoman.crowd=MQTT,XMPP} names.
 */
class SmallHeapTest {
    @RegisterExtension
    static final Broker BROKER =
            new Broker().heap("256m").withoutLeakDetection().config("[limits]\nhandshake_timeout = '2m'");

    private static final int MEGABYTE = 1 << 20;
    private static final int ANNOUNCED_BYTES = 64 * MEGABYTE - 100;
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final List<Handmade> PROTOCOLS = Stream.of(Handmade.values())
            .filter(protocol ->
                    System.getProperty("dragoman.crowd", protocol.name()).contains(protocol.name()))
            .toList();

    private static final List<Speaker> SPEAKERS = new ArrayList<>();
    private static final List<Callable<String>> INBOXES = new ArrayList<>();

    private Crowd crowd;

    @BeforeAll
    static void connectWellBehavedClients() throws Exception {
        for (Speaker.Language language : Speaker.Language.all().toList()) {
            Speaker speaker = new Speaker(language, BROKER.port());
            INBOXES.add(speaker.subscribe("queue://served" + SPEAKERS.size()));
            SPEAKERS.add(speaker);
        }
    }

    @AfterAll
    static void disconnect() throws Exception {
        for (Speaker speaker : SPEAKERS) {
            speaker.close();
        }
    }

    @BeforeEach
    void gather() throws Exception {
        crowd = new Crowd(BROKER);
    }

    @AfterEach
    void disperse() throws Exception {
        crowd.close();
        assertServed("after");
        assertThat(BROKER.log()).doesNotContain("OutOf");
    }

    @Test
    void fiveThousandSendAByteAtATime() throws Exception {
        Map<SocketChannel, ByteBuffer> unsent = new HashMap<>();
        for (int i = 0; i < 5000; i++) {
            Handmade protocol = PROTOCOLS.get(i / 2 % PROTOCOLS.size());
            boolean inHandshake = i % 2 == 0;
            unsent.put(
                    inHandshake ? crowd.connect() : crowd.join(protocol),
                    Crowd.bytes(inHandshake ? protocol.greeting() : protocol.announcement(ANNOUNCED_BYTES)));
        }
        for (int round = 0; round < 5; round++) {
            for (var member : unsent.entrySet()) {
                member.getKey().write(member.getValue().slice(round, 1));
            }
            assertServed("round " + round);
        }
    }

    @Test
    void twoHundredAnnounceTheLargestMessageAndStallAtOnce() throws Exception {
        int before = BROKER.log().length();
        for (int i = 0; i < 200; i++) {
            Handmade protocol = PROTOCOLS.get(i % PROTOCOLS.size());
            crowd.join(protocol).write(Crowd.bytes(protocol.announcement(ANNOUNCED_BYTES)));
        }
        assertServed("x".repeat(MEGABYTE));
        assertThat(BROKER.log().substring(before)).doesNotContain("limits.");
    }

    @Test
    void twoHundredStallAfterManyMegabytes() throws Exception {
        int before = BROKER.log().length();
        for (int i = 0; i < 200; i++) {
            Handmade protocol = PROTOCOLS.get(i % PROTOCOLS.size());
            SocketChannel member = crowd.join(protocol);
            member.write(Crowd.bytes(protocol.announcement(ANNOUNCED_BYTES)));
            crowd.queue(member, Crowd.bytes(protocol.filler()), 15 * MEGABYTE / Handmade.FILLER_BYTES, "");
        }
        crowd.pour();
        await().atMost(PATIENCE).until(() -> {
            assertServed("small");
            return BROKER.log().indexOf("has stalled with", before) >= 0;
        });
        assertServed(0, "x".repeat(MEGABYTE));
    }

    @Test
    void oneOfEachFloodsPingsAndOneNeverReadsItsMessages() throws Exception {
        crowd.join(Handmade.STOMP.greeting() + "SUBSCRIBE\nid:s\ndestination:/topic/t\nreceipt:r\n\n\0", "RECEIPT");
        for (Handmade protocol : PROTOCOLS) {
            crowd.queue(crowd.join(protocol), Crowd.bytes(protocol.ping().repeat(2000)), 20_000, "");
        }
        crowd.pour();
        for (int i = 0; i < 20; i++) {
            SPEAKERS.get(0).send("topic://t", "x".repeat(MEGABYTE), Map.of());
        }
        long[] poured = {-1};
        await("the flood to be held back").atMost(PATIENCE).until(() -> {
            assertServed("beside the flood");
            long before = poured[0];
            poured[0] = crowd.pouredBytes();
            return poured[0] == before;
        });
    }

    @Test
    void manyXmppClientsLeaveTheirStanzasUnread() throws Exception {
        int before = BROKER.log().length();
        String start = "<message to='u@localhost/r%d'><body>";
        for (int i = 0; i < 50; i++) {
            String greeting = Handmade.XMPP
                    .greeting()
                    .replace("'ANONYMOUS'/>", "'PLAIN'>AHUAcA==</auth>")
                    .replace("bind'/>", "bind'><resource>r" + i + "</resource></bind>");
            String stanza = start.formatted(i) + "x".repeat(MEGABYTE / 16) + "</body></message>";
            crowd.queue(crowd.join(greeting, Handmade.XMPP.welcome), Crowd.bytes(stanza), 300, "");
        }
        crowd.pour();
        await().atMost(PATIENCE).until(() -> {
            assertServed("beside full mailboxes");
            return BROKER.log().indexOf("limits.max_input_memory", before) >= 0;
        });
    }

    @Test
    void largeMessagesThatComeAtOnceAreAllTaken() throws Exception {
        int bytes = 40 * MEGABYTE;
        for (int i = 0; i < 9; i++) {
            Handmade protocol = Handmade.values()[i % 3];
            SocketChannel member = crowd.join(protocol);
            member.write(Crowd.bytes(protocol.announcement(bytes)));
            crowd.queue(member, Crowd.bytes(protocol.filler()), bytes / Handmade.FILLER_BYTES, protocol.ending());
        }
        crowd.pour();
        try (JMSContext jms = openWire()) {
            jms.createProducer().send(jms.createQueue("q"), new byte[bytes]);
        }
        await().atMost(PATIENCE).until(() -> {
            assertServed("between them");
            return BROKER.admin("/api/v1/queues/q").get("depth").asInt() == 10;
        });
    }

    @Test
    void aSmallMessageThatWouldSwellIsRefused() throws Exception {
        List<Object> tinyMaps = Collections.nCopies(330_000, Map.of("", true));
        String escapes = "\1".repeat(12 * MEGABYTE);
        try (JMSContext jms = openWire();
                Client amqp = Client.create()) {
            Sender sender = amqp.connect(Broker.HOST, BROKER.port()).openSender("swollen");
            for (Object value : List.of(tinyMaps, escapes)) {
                MapMessage map = jms.createMapMessage();
                map.setObject("k", value);
                assertThatThrownBy(() -> jms.createProducer().send(jms.createQueue("swollen"), map))
                        .hasMessageContaining("limits.max_input_memory");
                assertThat(sender.send(Message.create(Map.of("k", value)))
                                .awaitSettlement()
                                .remoteState()
                                .getType())
                        .isEqualTo(DeliveryState.Type.REJECTED);
            }
        }
    }

    private static JMSContext openWire() {
        return new ActiveMQConnectionFactory("tcp://" + Broker.HOST + ":" + BROKER.port()).createContext();
    }

    private static void assertServed(String text) throws Exception {
        for (int i = 0; i < SPEAKERS.size(); i++) {
            assertServed(i, text);
        }
    }

    private static void assertServed(int client, String text) throws Exception {
        SPEAKERS.get(client).send("queue://served" + client, text, Map.of());
        assertThat(INBOXES.get(client).call()).isEqualTo(text);
    }
}

package io.dragoman.interop.mqtt;

import static io.dragoman.interop.mqtt.HiveClient.message;
import static io.dragoman.interop.mqtt.HiveClient.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.hivemq.client.mqtt.mqtt5.datatypes.Mqtt5UserProperties;
import com.hivemq.client.mqtt.mqtt5.message.connect.Mqtt5Connect;
import com.hivemq.client.mqtt.mqtt5.message.disconnect.Mqtt5DisconnectReasonCode;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5Publish;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5PublishBuilder;
import io.dragoman.interop.support.Broker;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Sessions across connections, and wills. */
class SessionTest {
    @RegisterExtension
    static final Broker BROKER = new Broker();

    @Test
    void aKeptSessionCollectsWhileAwayAndACleanOneDiscardsIt() throws Exception {
        try (PahoClient first = new PahoClient(BROKER, "collector", 4, false)) {
            assertThat(first.sessionPresent()).isFalse();
            first.api().subscribe("away", 2);
        }
        try (HiveClient sender = new HiveClient(BROKER)) {
            sender.publish("away", "a").publish("away", "b");
        }
        try (PahoClient back = new PahoClient(BROKER, "collector", 4, false)) {
            assertThat(back.sessionPresent()).isTrue();
            assertThat(back.next().getValue()).hasToString("a");
            assertThat(back.next().getValue()).hasToString("b");
        }
        RawClient.clean(BROKER, "collector").leave();
        try (RawClient afresh = RawClient.kept(BROKER, "collector")) {
            assertThat(afresh.sessionPresent()).isFalse();
            afresh.subscribe("marker", 1)
                    .send("30 ('away' <x>) 30 ('marker' <y>)")
                    .expect("30 ('marker' <y>)");
        }
    }

    @Test
    void whatWasUnacknowledgedIsResentFirstWithItsIdsInItsOrder() {
        try (RawClient first = RawClient.kept(BROKER, "resend").subscribe("resend", 1);
                RawClient sender = RawClient.clean(BROKER, "")) {
            sender.publish("resend", "a").publish("resend", "b").publish("resend", "c");
            int idOfA = first.nextPublish().packetId();
            first.take();
            int idOfC = first.nextPublish().packetId();
            first.vanish();
            sender.publish("resend", "d");
            try (RawClient back = RawClient.kept(BROKER, "resend")) {
                back.expect("3a ('resend' %04x <a>) 3a ('resend' %04x <c>)", idOfA, idOfC);
                assertThat(back.next(0x32)).endsWith('d');
            }
        }
    }

    @Test
    void resendingKeepsToANewAndSmallerReceiveMaximum() {
        try (RawClient first = RawClient.kept(BROKER, "narrow").subscribe("n", 1);
                RawClient sender = RawClient.clean(BROKER, "")) {
            sender.publish("n", "a").publish("n", "b");
            int idOfA = first.nextPublish().packetId();
            int idOfB = first.nextPublish().packetId();
            first.vanish();
            try (RawClient back = RawClient.connect(BROKER, "'MQTT' 05 00 0000 (21 0001) 'narrow'")) {
                back.expect("3a ('n' %04x () <a>)", idOfA)
                        .send("a2 (0002 () 'marker')")
                        .expect("b0 (0002 () 11)");
                back.send("40 (%04x)", idOfA).expect("3a ('n' %04x () <b>)", idOfB);
            }
        }
    }

    @Test
    void thereIsNoGapWhileASubscriberResumesAHundredTimes() {
        int count = 10_000;
        RawClient.kept(BROKER, "gapless").subscribe("gapless", 1).leave();
        try (RawClient sender = RawClient.clean(BROKER, "")) {
            CompletableFuture<?> publishing =
                    CompletableFuture.runAsync(() -> sender.publishNumbers(count, "32 ('gapless' %04x <%d>)"));
            int highest = 0;
            for (int resumption = 1; resumption <= 100; resumption++) {
                RawClient subscriber = RawClient.kept(BROKER, "gapless");
                assertThat(subscriber.sessionPresent()).isTrue();
                while (highest < resumption * count / 100) {
                    int number = Integer.parseInt(subscriber.take().text());
                    assertThat(number).isLessThanOrEqualTo(highest + 1);
                    highest = Math.max(highest, number);
                }
                if (resumption % 2 == 0) {
                    subscriber.leave();
                } else {
                    subscriber.vanish();
                }
            }
            publishing.join();
        }
    }

    @Test
    void aTakeoverPublishesTheOldWillOnceBeforeTheNewConnectionsMessages() {
        try (HiveClient watcher = new HiveClient(BROKER).subscribe("presence");
                RawClient old = RawClient.connect(BROKER, "'MQTT' 05 0e 0000 () 'twin' () 'presence' 'offline'");
                RawClient next = new RawClient(BROKER)) {
            next.send("10 ('MQTT' 04 02 0000 'twin') 32 ('presence' 0001 <online>)")
                    .accepted()
                    .expect("40 (0001)");
            old.expectDisconnect(0x8E);
            next.publish("presence", "marker");
            assertThat(watcher.textsUntil("marker")).containsExactly("offline", "online");
        }
    }

    @Test
    void twoClientsThatKeepTakingOneIdAreSlowedAndLoggedOnceWithBothAddresses() {
        RawClient holder = RawClient.clean(BROKER, "contested");
        List<Integer> ports = new ArrayList<>(List.of(holder.socket().localPort()));
        Duration lastWait = Duration.ZERO;
        for (int takeover = 1; takeover <= 9; takeover++) {
            Instant asked = Instant.now();
            RawClient rival = RawClient.clean(BROKER, "contested");
            lastWait = Duration.between(asked, Instant.now());
            ports.add(rival.socket().localPort());
            assertThat(holder.socket().awaitClose()).isEmpty();
            holder.close();
            holder = rival;
        }
        holder.leave();
        // A lower bound, which a busy machine cannot break. The ninth takeover is held for 400 ms.
        assertThat(lastWait).isGreaterThan(Duration.ofMillis(300));
        BROKER.awaitLog("contested");
        assertThat(BROKER.log().lines().filter(line -> line.contains("contested")))
                .singleElement()
                .satisfies(line -> assertThat(ports)
                        .filteredOn(port -> line.contains(":" + port))
                        .hasSize(2));
    }

    @Test
    void anAssignedIdNamesASessionThatCanBeResumed() {
        String assigned;
        try (HiveClient first = HiveClient.kept(BROKER, "")) {
            assigned =
                    first.connack().getAssignedClientIdentifier().orElseThrow().toString();
        }
        try (HiveClient back = HiveClient.kept(BROKER, assigned)) {
            assertThat(back.connack().isSessionPresent()).isTrue();
            assertThat(back.connack().getAssignedClientIdentifier()).isEmpty();
        }
    }

    @Test
    void aSessionEndsAtItsExpiryWhichCutsAWillDelayShort() {
        try (HiveClient watcher = new HiveClient(BROKER).subscribe("brief")) {
            RawClient.connect(BROKER, "'MQTT' 05 04 0000 (11 00000001) 'brief' (18 00000e10) 'brief' 'ended'")
                    .vanish();
            assertThat(text(watcher.next())).isEqualTo("ended");
        }
        try (HiveClient back = HiveClient.kept(BROKER, "brief")) {
            assertThat(back.connack().isSessionPresent()).isFalse();
        }
    }

    @Test
    void aDisconnectCanEndAKeptSession() {
        try (RawClient first = RawClient.connect(BROKER, "'MQTT' 05 00 0000 (11 ffffffff) 'done'")) {
            first.send("e0 (00 (11 00000000))").socket().awaitClose();
        }
        try (HiveClient back = HiveClient.kept(BROKER, "done")) {
            assertThat(back.connack().isSessionPresent()).isFalse();
        }
    }

    @Test
    void silencePastTheKeepAliveEndsTheConnectionAndSendsTheWill() {
        try (HiveClient watcher = new HiveClient(BROKER).subscribe("silent");
                RawClient silent = RawClient.connect(BROKER, "'MQTT' 05 06 0001 () '' () 'silent' 'timed out'")) {
            silent.expectDisconnect(0x8D);
            assertThat(text(watcher.next())).isEqualTo("timed out");
        }
    }

    @Test
    void aWillIsSentUnlessTheClientLeavesNormally() {
        String connect = "'MQTT' 05 0e 0000 () '' () 'wills' '%s'";
        try (HiveClient watcher = new HiveClient(BROKER).subscribe("wills")) {
            RawClient.connect(BROKER, connect, "polite").leave();
            RawClient.connect(BROKER, connect, "lost").vanish();
            assertThat(text(watcher.next())).isEqualTo("lost");
            RawClient.connect(BROKER, connect, "asked").send("e0 (04)").vanish();
            assertThat(text(watcher.next())).isEqualTo("asked");
            RawClient.connect(BROKER, connect, "broke a rule").send("00 00").vanish();
            assertThat(text(watcher.next())).isEqualTo("broke a rule");
        }
    }

    @Test
    void aWillKeepsItsPropertiesAndCanBeRetained() {
        Mqtt5PublishBuilder.Complete will = message("estate", "{}")
                .retain(true)
                .contentType("application/json")
                .responseTopic("heirs")
                .correlationData(new byte[] {1})
                .userProperties(Mqtt5UserProperties.builder()
                        .add("k", "2")
                        .add("k", "1")
                        .build());
        try (HiveClient watcher = new HiveClient(BROKER).subscribe("estate");
                HiveClient dying = new HiveClient(
                        BROKER,
                        "",
                        Mqtt5Connect.builder().willPublish(will.build()).build())) {
            dying.api()
                    .disconnectWith()
                    .reasonCode(Mqtt5DisconnectReasonCode.DISCONNECT_WITH_WILL_MESSAGE)
                    .send();
            assertThat(watcher.next().isRetain()).isFalse();
            assertThat(watcher.subscribe("estate").next()).isEqualTo(will.build());
        }
    }

    @Test
    void aDelayedWillWaitsAndIsDroppedIfTheClientComesBack() {
        String connect = "'MQTT' 05 0c 0000 (11 00000e10) '%s' (18 %08x) 'delayed' '%1$s'";
        try (HiveClient watcher = new HiveClient(BROKER).subscribe("delayed")) {
            RawClient.connect(BROKER, connect, "patient", 3600).vanish();
            RawClient.connect(BROKER, connect, "returns", 3).vanish();
            RawClient.connect(BROKER, connect, "returns", 3).leave();
            RawClient.connect(BROKER, connect, "marker", 3).vanish();
            assertThat(watcher.textsUntil("marker")).isEmpty();
        }
    }

    @Test
    void aTakeoverSendsADelayedWillOnlyIfItEndsTheSession() {
        String connect = "'MQTT' 05 0c 0000 (11 00000e10) 'heir' (18 00000e10) 'heir' '%s'";
        try (HiveClient watcher = new HiveClient(BROKER).subscribe("heir");
                RawClient first = RawClient.connect(BROKER, connect, "resumed");
                RawClient second = RawClient.connect(BROKER, connect, "discarded");
                RawClient third = RawClient.clean(BROKER, "heir")) {
            first.expectDisconnect(0x8E);
            second.expectDisconnect(0x8E);
            third.publish("heir", "marker");
            assertThat(watcher.textsUntil("marker")).containsExactly("discarded");
        }
    }

    @Test
    void aWaitingMessageExpiresOrShowsTheTimeLeft() {
        HiveClient.kept(BROKER, "late").subscribe("perishable").close();
        try (HiveClient sender = new HiveClient(BROKER).subscribe("clock")) {
            sender.publish(
                    message("perishable", "short").messageExpiryInterval(1).retain(true));
            sender.publish(message("perishable", "long").messageExpiryInterval(1000));
            // The broker's own clock says when two seconds have passed.
            RawClient.connect(BROKER, "'MQTT' 05 04 0000 (11 00000002) '' (18 00000002) 'clock' 'tick'")
                    .vanish();
            sender.next();

            try (HiveClient back = HiveClient.kept(BROKER, "late")) {
                Mqtt5Publish survivor = back.next();
                assertThat(text(survivor)).isEqualTo("long");
                assertThat(survivor.getMessageExpiryInterval().orElseThrow()).isBetween(900L, 999L);
            }
            assertThat(sender.subscribe("perishable")
                            .publish("perishable", "marker")
                            .textsUntil("marker"))
                    .isEmpty();
        }
    }
}

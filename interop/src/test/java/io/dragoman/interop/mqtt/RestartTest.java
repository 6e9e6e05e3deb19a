package io.dragoman.interop.mqtt;

import static io.dragoman.interop.mqtt.HiveClient.message;
import static io.dragoman.interop.mqtt.HiveClient.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.hivemq.client.mqtt.datatypes.MqttQos;
import io.dragoman.interop.support.Broker;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What outlives a broken connection and a killed broker. */
class RestartTest {
    @RegisterExtension
    static final Broker BROKER = new Broker().config("""
            [[route]]
            from = "topic://meters.>"
            to = "queue://readings"
            """);

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void qos2ReachesARoutedQueueOnceWhereverTheExchangeIsCut(boolean crash) {
        String id = "meter-" + crash;
        RawClient meter =
                RawClient.kept(BROKER, id).send("34 ('meters/1' 0009 <once>)").expect("50 (0009)");
        meter = interrupt(meter, id, crash).send("3c ('meters/1' 0009 <once>)").expect("50 (0009)");
        meter.send("62 (0009)").expect("70 (0009)");
        meter = interrupt(meter, id, crash).send("62 (0009)").expect("70 (0009)");
        meter.send("34 ('meters/1' 0009 <same id>) 62 (0009)").expect("50 (0009) 70 (0009)");

        meter.publish("meters/1", "marker").leave();
        try (RawClient reader = RawClient.clean(BROKER, "").subscribe("$queue/readings", 1)) {
            assertThat(Stream.generate(reader::take).limit(3).map(RawClient.Publish::text))
                    .containsExactly("once", "same id", "marker");
            reader.publish("$queue/settled", "what came before this is on disk");
        }
    }

    @ParameterizedTest
    @CsvSource({"orders, false", "orders, true", "$queue/orders, true"})
    void qos2ReachesASubscriberOnceWhereverTheExchangeIsCut(String topic, boolean crash) {
        String id = topic + crash;
        RawClient device = RawClient.kept(BROKER, id).subscribe(topic, 2);
        try (HiveClient sender = new HiveClient(BROKER)) {
            sender.publish(message(topic, "a").qos(MqttQos.EXACTLY_ONCE));
            sender.publish(message(topic, "b").qos(MqttQos.EXACTLY_ONCE));
        }
        int idOfA = device.nextPublish().packetId();
        int idOfB = device.nextPublish().packetId();
        device.send("50 (%04x)", idOfA).expect("62 (%04x)", idOfA);

        device = interrupt(device, id, crash).expect("62 (%04x) 3c ('%s' %04x <b>)", idOfA, topic, idOfB);
        device.send("70 (%04x) 50 (%04x)", idOfA, idOfB).expect("62 (%04x)", idOfB);

        device = interrupt(device, id, false).expect("62 (%04x)", idOfB);
        device.send("70 (%04x) 30 ('%s' <marker>)", idOfB, topic).expect("30 ('%s' <marker>)", topic);
        device.send("a2 (0002 '%s')", topic).expect("b0 (0002)").leave();
    }

    @Test
    void sessionsRetainedValuesAndWillsSurviveACrash() {
        String withWill = "'MQTT' 05 2c 0000 (11 00000e10) '%s' (18 %08x) 'will/%1$s' '%1$s'";
        try (RawClient device = RawClient.connect(BROKER, "'MQTT' 05 00 0000 (11 00000e10) 'device'")) {
            device.send("82 (0001 (0b 07) 'state/#' 09)")
                    .expect("90 (0001 () 01)")
                    .leave();
        }
        HiveClient.kept(BROKER, "watcher").subscribe("will/+").close();
        try (RawClient connected = RawClient.connect(BROKER, withWill, "connected", 0);
                HiveClient sender = new HiveClient(BROKER)) {
            RawClient.connect(BROKER, withWill, "patient", 3600).vanish();
            RawClient.connect(BROKER, withWill, "delayed", 3).vanish();
            sender.publish(message("state/gone", "x").retain(true))
                    .publish(message("state/gone", "").retain(true));
            sender.publish(message("state/kept", "before").retain(true).contentType("text/plain"));
            BROKER.killAndRestart();
            assertThat(connected.socket().awaitClose()).isEmpty();
        }

        try (HiveClient watcher = HiveClient.kept(BROKER, "watcher");
                HiveClient device = HiveClient.kept(BROKER, "device")) {
            assertThat(List.of(text(watcher.next()), text(watcher.next())))
                    .containsExactlyInAnyOrder("connected", "delayed");
            assertThat(device.connack().isSessionPresent()).isTrue();
            assertThat(device.textsUntil("before")).containsExactly("x", "");
            assertThat(watcher.subscribe("state/+").next())
                    .isEqualTo(message("state/kept", "before")
                            .retain(true)
                            .contentType("text/plain")
                            .build());

            watcher.publish(message("state/new", "after").retain(true));
            assertThat(watcher.textsUntil("after")).isEmpty();
            assertThat(device.next().isRetain()).as("retain as published").isTrue();
        }
    }

    @Test
    void everyPubackBeforeACrashStandsForAStoredMessage() {
        int acknowledged = 1500;
        try (RawClient sender = RawClient.clean(BROKER, "")) {
            sender.send(IntStream.rangeClosed(1, 2 * acknowledged)
                    .mapToObj(number -> "32 ('$queue/stored' %04x <%1$d>)".formatted(number))
                    .collect(Collectors.joining()));
            IntStream.rangeClosed(1, acknowledged).forEach(number -> sender.expect("40 (%04x)", number));
            BROKER.killAndRestart();
        }
        try (RawClient reader = RawClient.clean(BROKER, "").subscribe("$queue/stored", 1)) {
            for (int number = 1; number <= acknowledged; number++) {
                assertThat(reader.take().text()).isEqualTo(Integer.toString(number));
            }
        }
    }

    @Test
    void aBrokerThatStopsSaysSo() {
        try (RawClient client = RawClient.connect(BROKER, "'MQTT' 05 02 0000 () ''")) {
            BROKER.stop();
            BROKER.start();
            client.expectDisconnect(0x8B);
        }
    }

    private static RawClient interrupt(RawClient client, String clientId, boolean crash) {
        if (crash) {
            BROKER.killAndRestart();
        }
        client.vanish();
        RawClient resumed = RawClient.kept(BROKER, clientId);
        assertThat(resumed.sessionPresent()).isTrue();
        return resumed;
    }
}

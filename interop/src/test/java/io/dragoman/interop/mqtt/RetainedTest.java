package io.dragoman.interop.mqtt;

import static io.dragoman.interop.mqtt.HiveClient.message;
import static org.assertj.core.api.Assertions.assertThat;

import com.hivemq.client.mqtt.mqtt5.message.subscribe.Mqtt5RetainHandling;
import io.dragoman.interop.support.Broker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RetainedTest {
    @RegisterExtension
    static final Broker BROKER = new Broker().withoutLeakDetection();

    @Test
    void aWildcardGetsTheLatestOfEachTopicThatWasNotCleared() {
        try (HiveClient client = new HiveClient(BROKER)) {
            client.publish(message("$r/a", "old").retain(true))
                    .publish(message("$r/a", "new").retain(true));
            client.publish("$r/a", "not retained");
            client.publish(message("$r/b", "gone").retain(true))
                    .publish(message("$r/b", "").retain(true));
            client.publish(message("$r/c/d", "deep").retain(true));
            client.subscribe("$r/#").publish("$r/z", "marker");
            assertThat(client.textsUntil("marker")).containsExactlyInAnyOrder("new", "deep");
        }
    }

    @Test
    void aValueRetainedAtQos0IsReplayedAtQos0WithTheFlag() {
        try (RawClient client = RawClient.clean(BROKER, "")) {
            client.send("31 ('$zero' <x>)").subscribe("$zero", 2).expect("31 ('$zero' <x>)");
            client.send("31 ('$zero')").expect("30 ('$zero')");
        }
    }

    @ParameterizedTest
    @CsvSource({"SEND, 2", "SEND_IF_SUBSCRIPTION_DOES_NOT_EXIST, 1", "DO_NOT_SEND, 0"})
    void retainHandlingSaysWhichOfTwoSubscribesReplays(Mqtt5RetainHandling handling, int replays) {
        try (HiveClient client =
                new HiveClient(BROKER).publish(message("$handling", "value").retain(true))) {
            List<String> replayed = new ArrayList<>();
            for (int i = 0; i < 2; i++) {
                client.api()
                        .subscribeWith()
                        .topicFilter("$handling")
                        .retainHandling(handling)
                        .send();
                replayed.addAll(client.publish("$handling", "marker").textsUntil("marker"));
            }
            assertThat(replayed).hasSize(replays);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLiveMessageKeepsTheFlagOnlyIfAskedTo(boolean asPublished) {
        String topic = "$live/" + asPublished;
        try (HiveClient client = new HiveClient(BROKER)) {
            client.api()
                    .subscribeWith()
                    .topicFilter(topic)
                    .retainAsPublished(asPublished)
                    .send();
            assertThat(client.publish(message(topic, "x").retain(true)).next().isRetain())
                    .isEqualTo(asPublished);
        }
    }

    @Test
    void aSharedSubscriptionGetsNoRetainedValue() {
        try (HiveClient client =
                new HiveClient(BROKER).publish(message("$pool", "value").retain(true))) {
            assertThat(client.subscribe("$share/g/$pool")
                            .publish("$pool", "marker")
                            .textsUntil("marker"))
                    .isEmpty();
        }
    }

    /** The other tests keep to topics that start with $, which # does not match. */
    @Test
    void aLargeSetArrivesAtTheReadersPaceAndNoOldValueFollowsANewerOne() {
        int count = 12_500;
        int window = 1024;
        try (RawClient sender = RawClient.clean(BROKER, "").publishNumbers(count, "33 ('set/%2$d' %1$04x <old>)");
                RawClient reader = RawClient.clean(BROKER, "").subscribe("#", 1)) {
            List<RawClient.Publish> held =
                    Stream.generate(reader::nextPublish).limit(window).toList();
            reader.send("a2 (0002 'marker')").expect("b0 (0002)");

            Set<String> updated = new HashSet<>();
            for (int number = 1; number <= count; number += 50) {
                sender.send("33 ('set/%d' 0001 <new>)", number).expect("40 (0001)");
                updated.add("set/" + number);
            }
            sender.publish("set/end", "marker");

            Map<String, String> latest = new HashMap<>();
            for (RawClient.Publish publish : held) {
                latest.put(publish.topic(), publish.text());
                reader.send("40 (%04x)", publish.packetId());
            }
            for (RawClient.Publish publish = reader.take(); !publish.text().equals("marker"); publish = reader.take()) {
                assertThat(publish.retain() || publish.text().equals("new")).isTrue();
                latest.put(publish.topic(), publish.text());
            }
            assertThat(latest.size()).isEqualTo(count);
            latest.forEach(
                    (topic, text) -> assertThat(text).as(topic).isEqualTo(updated.contains(topic) ? "new" : "old"));
        }
    }
}

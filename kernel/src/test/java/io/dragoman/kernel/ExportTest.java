package io.dragoman.kernel;

import static io.dragoman.kernel.TestKernel.message;
import static io.dragoman.kernel.TestKernel.policy;
import static io.dragoman.kernel.TwoPartitions.in;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Property;
import io.dragoman.api.session.Settlement;
import io.dragoman.kernel.policy.Setting;
import io.dragoman.kernel.routing.Route;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExportTest {
    private static final String TOPIC = in(0, "topic://t");
    private static final String FAR_QUEUE = in(1, "queue://q");

    private final TwoPartitions both = new TwoPartitions(1);
    private final List<Route> toFarQueue = List.of(Routings.copying(TOPIC, FAR_QUEUE));

    @Test
    void aRoutedMessageIsConfirmedWhileItsQueueIsOutOfReachAndArrivesLater() {
        both.start(toFarQueue).cut = true;
        both.near.connect().send(TOPIC, "a", "b");
        both.cutPower(both.near);
        both.settle();
        assertThat(both.far.drain(FAR_QUEUE)).isEmpty();

        both.cut = false;
        both.settle();
        assertThat(both.far.drain(FAR_QUEUE)).containsExactly("a", "b");
        assertThat(both.near.await(both.near.inspector().queues(null, 10))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aConsignmentThatIsRepeatedArrivesOnce(boolean persistent) {
        both.start(toFarQueue).answersLost = true;
        both.near.connect().send(message(TOPIC, "a").persistent(persistent));
        both.settle();
        both.answersLost = false;
        both.settle();

        assertThat(both.far.drain(FAR_QUEUE)).containsExactly("a");
    }

    @Test
    void nothingLeavesBeforeItIsOnDisk() {
        both.start(toFarQueue).near.writerPaused = true;
        both.near.connect().send(message(TOPIC, "unconfirmed"));
        both.settle();

        assertThat(both.far.drain(FAR_QUEUE)).isEmpty();
    }

    @Test
    void aSuccessorWithASlowClockLosesNothing() {
        both.near.segmentBytes = 4 << 10;
        both.start(toFarQueue).near.connect().send(TOPIC, "early");
        both.settle();
        // Each start begins a segment, so that no record of the first message is left.
        for (int i = 0; i < 3; i++) {
            both.near.skewClock(Duration.ofHours(-1));
            both.cutPower(both.near);
            both.settle();
        }
        both.near.connect().send(TOPIC, "late");
        both.settle();

        assertThat(both.far.drain(FAR_QUEUE)).containsExactly("early", "late");
    }

    @Test
    void aFullQueueHoldsBackItsSendersAndNobodyElse() {
        String otherTopic = in(0, "topic://other");
        String otherQueue = in(1, "queue://other");
        both.start(
                List.of(toFarQueue.get(0), Routings.copying(otherTopic, otherQueue)),
                policy(FAR_QUEUE).with(Setting.MAX_MESSAGES, 1L));
        TestClient sender = both.near.connect();
        List<TestClient.Result> results = Stream.of("a", "b", "c")
                .map(text -> sender.send(message(TOPIC, text)))
                .toList();
        sender.send(otherTopic, "free");
        both.settle();

        assertThat(results).extracting(result -> result.answered).containsExactly(true, true, false);
        assertThat(both.far.queue(Address.parse(FAR_QUEUE).name()).depth()).isEqualTo(1);
        assertThat(both.far.drain(otherQueue)).containsExactly("free");

        Inbox consumer = both.far.connect().consume(FAR_QUEUE);
        consumer.onDelivery = got -> got.delivery().settle(Settlement.ACCEPT);
        consumer.waiting.element().delivery().settle(Settlement.ACCEPT);
        both.settle();
        assertThat(consumer.texts()).containsExactly("a", "b", "c");
        assertThat(results).allMatch(TestClient.Result::succeeded);
    }

    @Test
    void aQueueThatRejectsDoesSoOnceItIsKnownToBeFull() {
        both.start(
                toFarQueue,
                policy(FAR_QUEUE).with(Setting.MAX_MESSAGES, 1L).with(Setting.WHEN_FULL, Setting.WhenFull.REJECT));
        both.far.connect().send(FAR_QUEUE, "direct");
        both.near.connect().send(TOPIC, "confirmed");
        both.settle();

        assertThat(both.near.connect().send(message(TOPIC, "late")).refusal.description())
                .contains(FAR_QUEUE + " is full");
        assertThat(both.far.drain(FAR_QUEUE)).containsExactly("direct");
        both.settle();
        assertThat(both.far.drain(FAR_QUEUE)).containsExactly("confirmed");
    }

    @Test
    void aWildcardGetsARoutedMessageOnlyWhereItsTopicLives() {
        String farTopic = in(1, "topic://far");
        both.start(List.of(Routings.moving(TOPIC, farTopic)));
        Inbox near = both.near.connect().consume("topic://>");
        Inbox far = both.far.connect().consume("topic://>");
        both.near.connect().send(TOPIC, "a");
        both.settle();

        assertThat(near.texts()).isEmpty();
        assertThat(far.texts()).containsExactly("a");
    }

    @Test
    void aDeadLetterGoesToItsQueuesPartition() {
        String nearQueue = in(0, "queue://q");
        both.start(List.of(), policy(nearQueue).with(Setting.DEAD_LETTER, Address.parse(FAR_QUEUE)));
        both.near.connect().send(nearQueue, "poison");
        both.near.connect().consume(nearQueue).settle(Settlement.reject("no good"));
        both.settle();

        assertThat(both.far.connect().consume(FAR_QUEUE).take().property(Property.REASON))
                .isEqualTo("no good");
    }

    @ParameterizedTest
    @CsvSource({"true, 0", "false, 1"})
    void thePartitionThatHasTheMessageWatchesForItsExpiry(boolean consumed, int notices) {
        String failures = in(0, "queue://failures");
        both.start(toFarQueue)
                .near
                .connect()
                .send(message(TOPIC, "a")
                        .expiresAt(both.near.now() + 900)
                        .properties(List.of(Property.untyped(Property.NOTIFY_FAILURE, failures))));
        both.settle();
        if (consumed) {
            assertThat(both.far.drain(FAR_QUEUE)).containsExactly("a");
        }
        both.settle();
        both.settle();

        assertThat(both.near.drain(failures)).hasSize(notices);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void powerCutsOnBothSidesLoseNothingAndRepeatNothing(long seed) {
        TwoPartitions pair = new TwoPartitions(seed).start(toFarQueue);
        Random random = new Random(seed);
        List<String> confirmed = new ArrayList<>();
        TestClient sender = pair.near.connect();
        for (int number = 1000; number < 1300; number++) {
            String text = String.valueOf(number);
            sender.session.send(message(TOPIC, text).build(), refusal -> confirmed.add(text));
            pair.answersLost = random.nextInt(5) == 0;
            for (TestKernel kernel : List.of(pair.near, pair.far)) {
                kernel.skewClock(Duration.ofMillis(40));
                kernel.runSome(random.nextInt(25));
                if (random.nextInt(30) == 0) {
                    pair.cutPower(kernel);
                    sender = pair.near.connect();
                }
            }
        }
        pair.answersLost = false;
        pair.settle();

        assertThat(confirmed).hasSizeGreaterThan(100);
        assertThat(pair.far.drain(FAR_QUEUE))
                .containsAll(confirmed)
                .doesNotHaveDuplicates()
                .isSorted();
    }

    static IntStream seeds() {
        return IntStream.range(0, 20);
    }
}

package io.dragoman.testkit;

import static io.dragoman.testkit.Trial.numbers;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.dragoman.api.message.Address;
import io.dragoman.server.Inbox;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** A slow client or a full queue holds back those concerned, and costs no message. */
interface FlowCases {
    /** A subscriber that acknowledges nothing holds no more than its window, and others get the rest. */
    @Test
    default void aSubscriberHoldsNoMoreThanItsWindow(Trial trial) throws Exception {
        trial.needs(Feature.ACKNOWLEDGEMENT);
        Address queue = trial.queue();
        int window = trial.rig.suite.window();
        Relay relay = trial.readySubscriber(queue).relay();
        relay.stall();

        trial.send(queue, numbers(window + 20));
        trial.await("the first delivery", relay::isHolding);

        long held = trial.count(queue, "in_flight");
        assertTrue(
                held >= 1 && held <= window, "the subscriber holds " + held + " messages, and its window is " + window);
        Inbox inbox = trial.inbox(queue);
        trial.takeTexts(inbox, 20);
    }

    /** A subscriber whose network stalls holds up no other, and afterwards gets everything. */
    @Test
    default void aStalledSubscriberMissesNothing(Trial trial) throws Exception {
        Address topic = trial.topic();
        Peer peer = trial.subscriber(topic);
        Inbox inbox = trial.inbox(topic);
        String padding = "x".repeat(Math.min(trial.rig.suite.maxBodyBytes(), 32 << 10) - 8);
        List<String> texts =
                numbers(24).stream().map(number -> number + padding).toList();
        peer.relay().stall();

        for (String text : texts) {
            trial.send(topic, List.of(text));
        }
        assertTrue(texts.equals(trial.takeTexts(inbox, texts.size())), "another subscriber got them in order");
        peer.relay().resume();

        assertTrue(texts.equals(peer.takeTexts(texts.size())), "the stalled subscriber got them in order");
    }

    /** A full queue holds its sender back, who goes on when there is room. */
    @Test
    default void aFullQueueHoldsItsSenderBack(Trial trial) throws Exception {
        trial.needs(Feature.SENDING, Feature.QUEUES);
        Address queue = trial.destination(Rig.SMALL);
        Peer peer = trial.connect();
        List<String> texts = numbers(4 * Rig.FULL_QUEUE_MESSAGES);
        AtomicInteger confirmed = new AtomicInteger();
        FutureTask<Integer> sending = new FutureTask<>(() -> {
            for (String text : texts) {
                peer.send(queue, List.of(text));
                confirmed.incrementAndGet();
            }
            return confirmed.get();
        });
        Relay.inBackground(sending::run);

        trial.await("the queue to fill", () -> trial.count(queue, "depth") == Rig.FULL_QUEUE_MESSAGES);
        if (trial.has(Feature.CONFIRMATION)) {
            assertTrue(confirmed.get() <= Rig.FULL_QUEUE_MESSAGES, "more was confirmed than the queue holds");
        }

        assertEquals(texts, trial.takeTexts(trial.inbox(queue), texts.size()));
        assertEquals(texts.size(), sending.get(trial.patience.toMillis(), TimeUnit.MILLISECONDS));
    }
}

package io.dragoman.testkit;

import static io.dragoman.testkit.Trial.numbers;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.dragoman.api.message.Address;
import io.dragoman.server.Inbox;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Messages arrive once and in order, and a sender is told the truth. */
interface DeliveryCases {
    /** What a client sends reaches another protocol's client once, and in order. */
    @Test
    default void sentMessagesArriveOnceAndInOrder(Trial trial) throws Exception {
        Address destination = trial.destination();
        Inbox inbox = trial.inbox(destination);

        trial.connect().send(destination, numbers(50));

        assertEquals(numbers(50), trial.takeTexts(inbox, 50));
        assertEquals(0, trial.takeAll(inbox, destination).size(), "messages beyond those that were sent");
    }

    /** A backlog of several windows reaches a client in order, and leaves the queue. */
    @Test
    default void aBacklogReachesTheClientInOrder(Trial trial) throws Exception {
        Address queue = trial.queue();
        List<String> backlog = numbers(2 * trial.rig.suite.window() + 30);
        trial.send(queue, backlog);

        assertEquals(backlog, trial.subscriber(queue).takeTexts(backlog.size()));

        trial.await("the queue to be empty", () -> trial.count(queue, "depth") == 0);
    }

    /** Each subscriber of a topic gets each message, with the topic's address. */
    @Test
    default void aTopicReachesEverySubscriber(Trial trial) throws Exception {
        Address topic = trial.topic();
        Peer first = trial.subscriber(topic);
        Peer second = trial.subscriber(topic);

        trial.connect().send(topic, numbers(20));
        assertEquals(numbers(20), first.takeTexts(20));
        assertEquals(numbers(20), second.takeTexts(20));

        trial.send(topic, List.of("last"));
        assertEquals(topic, first.take().address());
    }

    /** Two subscribers of a queue get each message once between them. */
    @Test
    default void aQueueGivesEachMessageToOneSubscriber(Trial trial) throws Exception {
        Address queue = trial.queue();
        List<Peer> peers = List.of(trial.subscriber(queue), trial.subscriber(queue));
        List<String> arrived = new ArrayList<>();

        trial.send(queue, numbers(20));
        trial.await("20 messages", () -> {
            for (Peer peer : peers) {
                Arrival arrival = peer.poll(Duration.ofMillis(1));
                if (arrival != null) {
                    arrived.add(arrival.text());
                    arrival.acknowledge();
                }
            }
            return arrived.size() >= 20;
        });

        arrived.sort(Comparator.comparing(Integer::valueOf));
        assertEquals(numbers(20), arrived);
    }

    /** Input that arrives a byte at a time means the same. */
    @Test
    default void inputMayArriveAByteAtATime(Trial trial) throws Exception {
        trial.needsStream();
        Address destination = trial.destination();
        Inbox inbox = trial.inbox(destination);
        List<String> texts = List.of("één", "twee");

        trial.connect(null, null, true).send(destination, texts);

        assertEquals(texts, trial.takeTexts(inbox, 2));
    }

    /** A message that the broker refuses is not confirmed. */
    @Test
    default void aRefusedMessageIsNotConfirmed(Trial trial) throws Exception {
        trial.needs(Feature.SENDING, Feature.CONFIRMATION);
        Peer peer = trial.connect();
        Address forbidden = trial.destination(Rig.FORBIDDEN);

        assertThrows(Exception.class, () -> peer.send(forbidden, List.of("x")), "a refused message was confirmed");
    }

    /** A client has the rights of its user, and none with a wrong password. */
    @Test
    default void aLoginDecidesWhatAClientMay(Trial trial) throws Exception {
        trial.needs(Feature.SENDING, Feature.LOGIN);
        Address destination = trial.destination(Rig.PRIVATE);
        Inbox inbox = trial.inbox(destination);

        assertThrows(
                Exception.class,
                () -> trial.connect(Rig.USER, "wrong", false).send(trial.destination(), List.of("x")),
                "a wrong password was let in");
        trial.connect(Rig.USER, trial.rig.password, false).send(destination, List.of("mine"));

        assertEquals(List.of("mine"), trial.takeTexts(inbox, 1));
    }
}

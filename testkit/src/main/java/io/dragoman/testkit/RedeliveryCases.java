package io.dragoman.testkit;

import static io.dragoman.testkit.Trial.numbers;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Message;
import io.dragoman.server.Inbox;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a client has not acknowledged comes again, and nothing else does. */
interface RedeliveryCases {
    /** A message that was written to a connection that then broke is still in its queue. */
    @Test
    default void aMessageOutlivesABrokenConnection(Trial trial) throws Exception {
        trial.needs(Feature.ACKNOWLEDGEMENT);
        Address queue = trial.queue();
        StreamRelay relay = trial.readySubscriber(queue).stream();
        relay.stall();
        trial.send(queue, List.of("precious"));
        trial.await("the delivery", relay::isHolding);

        relay.close();
        trial.awaitNoConsumer(queue);

        assertEquals(1, trial.count(queue, "depth"), "messages that are left, of one that never reached its client");
        assertEquals(List.of("precious"), trial.subscriber(queue).takeTexts(1));
    }

    /** When a client leaves, what it has acknowledged is gone, and the rest returns in order. */
    @Test
    default void onlyWhatIsUnacknowledgedReturns(Trial trial) throws Exception {
        trial.needs(Feature.ACKNOWLEDGEMENT, Feature.LATE_ACKNOWLEDGEMENT);
        Address queue = trial.queue();
        trial.send(queue, numbers(3));
        Peer peer = trial.subscriber(queue);
        peer.next().acknowledge();
        assertEquals("1", peer.next().text());
        trial.await("the acknowledgement", () -> trial.count(queue, "depth") < 3);

        peer.leave();
        trial.awaitNoConsumer(queue);

        List<Message> left = trial.takeAll(trial.inbox(queue), queue);
        assertEquals(List.of("1", "2"), left.stream().map(Trial::text).toList(), "the messages that returned");
    }

    /** A message that the client fails comes again, and goes once it is acknowledged. */
    @Test
    default void aFailedMessageComesAgain(Trial trial) throws Exception {
        trial.needs(Feature.ACKNOWLEDGEMENT, Feature.FAILURE);
        Address queue = trial.queue();
        Peer peer = trial.subscriber(queue);
        trial.send(queue, List.of("hard"));

        peer.next().fail();

        assertEquals(List.of("hard"), peer.takeTexts(1));
        trial.await("the queue to be empty", () -> trial.count(queue, "depth") == 0);
    }

    /** A message that failed with another protocol's client is marked, and a new one is not. */
    @Test
    default void aRedeliveryIsMarked(Trial trial) throws Exception {
        trial.needs(Feature.REDELIVERY_MARK);
        Address queue = trial.queue();
        trial.send(queue, List.of("tried"));
        try (Inbox inbox = trial.inbox(queue)) {
            trial.next(inbox).fail();
        }
        trial.send(queue, List.of("fresh"));
        Peer peer = trial.subscriber(queue);

        Arrival tried = peer.next();
        tried.acknowledge();

        assertTrue(tried.redelivered(), "the mark of a message that has failed");
        assertFalse(peer.next().redelivered(), "the mark of a new message");
    }
}

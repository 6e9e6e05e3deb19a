package io.dragoman.interop.stomp;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.stomp.Peer.Frame;
import io.dragoman.interop.support.Broker;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** ACK, NACK, prefetch and transactions. */
class AcknowledgementTest {
    @RegisterExtension
    static final Broker BROKER = new Broker();

    @RegisterExtension
    final Peers peers = new Peers(BROKER);

    private final String queue = peers.queue;

    @ParameterizedTest
    @CsvSource({
        "1.0, client, c", "1.1, client, c", "1.2, client, c",
        "1.0, client-individual, ac", "1.1, client-individual, ac", "1.2, client-individual, ac"
    })
    void acknowledgingTheSecondOfThree(String version, String mode, String left) {
        Peer peer = peers.connectAs(version).sendEach(queue, "a", "b", "c").subscribe(queue, "ack:" + mode);

        peer.settle("ACK", peer.messages(3).get(1)).disconnect();

        assertThat(peers.drain(queue)).containsExactly(left.split(""));
    }

    @Test
    void automaticAcknowledgementGoesOnPastThePrefetch() {
        Peer peer = peers.connect().sendEach(queue, "a", "b", "c").subscribe(queue, "activemq.prefetchSize:1");

        assertThat(peer.bodiesUpToMarker(queue)).containsExactly("a", "b", "c");
        peer.disconnect();
        assertThat(peers.drain(queue)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.0", "1.1", "1.2"})
    void afterAutomaticAcknowledgementAnAckIsHarmlessAndANackIsAnError(String version) {
        Peer peer = peers.connectAs(version).send(queue, "a").subscribe(queue);
        String id = peer.message().header("message-id");
        String[] naming = {"id:" + id, "message-id:" + id, "subscription:s"};

        peer.request("ACK", naming).write("NACK", "", naming).error();
    }

    @Test
    void whatIsBeyondThePrefetchGoesToOthers() {
        Peer slow = peers.connect().sendEach(queue, "a", "b", "c", "d");
        slow.subscribe(queue, "ack:client", "activemq.prefetchSize:2");

        assertThat(slow.messages(2)).map(Frame::body).containsExactly("a", "b");
        assertThat(peers.drain(queue)).containsExactly("c", "d");
    }

    @Test
    void aNackCoversEarlierMessagesInClientModeAndTheRedeliverySaysSo() {
        Peer peer = peers.connect().sendEach(queue, "a", "b", "c").subscribe(queue, "ack:client");
        List<Frame> first = peer.messages(3);

        List<Frame> again = peer.settle("NACK", first.get(1)).messages(2);

        assertThat(first).allMatch(message -> message.header("redelivered") == null);
        assertThat(again)
                .map(message -> message.body() + message.header("redelivered"))
                .containsExactly("atrue", "btrue");
        assertThat(again.get(0).header("message-id")).isEqualTo(first.get(0).header("message-id"));
        assertThat(peer.bodiesUpToMarker(queue)).isEmpty();
    }

    @Test
    void aMessageThatKeepsFailingIsDeadLettered() {
        Peer peer = peers.connect().send(queue, "poison", "test:" + peers.name).subscribe(queue, "ack:client");
        for (int attempt = 0; attempt < 10; attempt++) {
            peer.settle("NACK", peer.message());
        }

        Frame dead = peer.subscribe("/queue/DLQ", "id:dead", "selector:test = '" + peers.name + "'")
                .message();

        assertThat(dead.header("subscription")).isEqualTo("dead");
        assertThat(dead.header("dragoman_source")).endsWith(peers.name);
    }

    @Test
    void anUnreadPrefetchCostsNoAttemptHoweverTheClientLeaves() {
        peers.connect().sendEach(queue, "a", "b");
        for (int round = 0; round < 24; round++) {
            Peer peer = peers.connect().subscribe(queue, "ack:client");
            peer.messages(2);
            if (round % 2 == 0) {
                peer.disconnect();
            } else {
                peer.socket().reset();
            }
        }

        assertThat(peers.connect().subscribe(queue).messages(2))
                .map(Frame::body)
                .containsExactly("a", "b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.0", "1.1", "1.2"})
    void aLateAcknowledgementIsHarmless(String version) {
        Peer peer = peers.connectAs(version).sendEach(queue, "a", "b", "c").subscribe(queue, "ack:client");
        List<Frame> messages = peer.messages(3);

        peer.settle("ACK", messages.get(1)).settle("NACK", messages.get(0));
        peer.request("UNSUBSCRIBE", "id:s").settle("ACK", messages.get(2));

        assertThat(peers.drain(queue)).containsExactly("c");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.0", "1.1", "1.2"})
    void twoSubscriptionsAcknowledgeOneMessageApart(String version) {
        Peer peer = peers.connectAs(version)
                .subscribe(peers.topic, "id:1", "ack:client-individual")
                .subscribe(peers.topic, "id:2", "ack:client-individual")
                .send(peers.topic, "x");
        List<Frame> copies = peer.messages(2);

        peer.settle("NACK", copies.get(1)).settle("ACK", copies.get(0));

        assertThat(peer.message().header("subscription"))
                .isEqualTo(copies.get(1).header("subscription"));
    }

    @ParameterizedTest
    @CsvSource({"COMMIT, 2", "ABORT, 0"})
    void sendsTakeEffectAtTheCommit(String ending, int arriving) {
        Peer peer = peers.connect().request("BEGIN", "transaction:t");
        peer.send(queue, "a", "transaction:t").send(queue, "b", "transaction:t");
        assertThat(peers.drain(queue)).isEmpty();

        peer.request(ending, "transaction:t").request("BEGIN", "transaction:t");

        assertThat(peers.drain(queue)).hasSize(arriving);
    }

    @ParameterizedTest
    @ValueSource(strings = {"client", "client-individual"})
    void afterAnAbortTheMessagesStayWithTheClient(String mode) {
        Peer peer = peers.connect().sendEach(queue, "a", "b", "c", "d");
        peer.subscribe(queue, "ack:" + mode, "activemq.prefetchSize:1").request("BEGIN", "transaction:t");
        Frame first = peer.message();
        Frame second = peer.settle("ACK", first, "transaction:t").message();
        peer.settle("ACK", second, "transaction:t").request("ABORT", "transaction:t");
        assertThat(peer.message().body()).isEqualTo("c");

        peer.request("BEGIN", "transaction:t").settle("ACK", second, "transaction:t");
        peer.request("COMMIT", "transaction:t");
        assertThat(peers.drain(queue)).as("beyond the prefetch").containsExactly("d");
        peer.disconnect();

        assertThat(peers.drain(queue)).isEqualTo(mode.equals("client") ? List.of("c") : List.of("a", "c"));
    }

    @ParameterizedTest
    @CsvSource({"COMMIT, b", "ABORT, ab"})
    void anAcknowledgementInATransactionOutlivesItsSubscription(String ending, String left) {
        Peer peer = peers.connect().sendEach(queue, "a", "b").subscribe(queue, "ack:client");
        peer.request("BEGIN", "transaction:t").settle("ACK", peer.messages(2).get(0), "transaction:t");

        peer.request("UNSUBSCRIBE", "id:s").request(ending, "transaction:t");

        assertThat(peers.drain(queue)).containsExactly(left.split(""));
    }

    @Test
    void aTransactionThatIsLeftOpenIsRolledBack() {
        Peer peer = peers.connect().send(queue, "in").subscribe(queue, "ack:client");
        peer.request("BEGIN", "transaction:t").settle("ACK", peer.message(), "transaction:t");

        peer.send(queue, "out", "transaction:t").disconnect();

        assertThat(peers.drain(queue)).containsExactly("in");
    }
}

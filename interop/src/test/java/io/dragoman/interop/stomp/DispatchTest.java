package io.dragoman.interop.stomp;

import static org.assertj.core.api.Assertions.assertThat;

import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.mqtt5.Mqtt5BlockingClient;
import com.hivemq.client.mqtt.mqtt5.Mqtt5Client;
import io.dragoman.interop.stomp.Peer.Frame;
import io.dragoman.interop.support.Broker;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Which consumer gets which message, as STOMP's headers and the broker's policies decide. */
class DispatchTest {
    @RegisterExtension
    static final Broker BROKER = new Broker().config("""
            [[policy]]
            match = "queue://small.>"
            max_messages = 2
            when_full = "block"

            [[policy]]
            match = "topic://graceful.>"
            subscription_grace = "1h"

            [[policy]]
            match = "queue://textual.>"
            untyped_body = "text"
            """);

    @RegisterExtension
    final Peers peers = new Peers(BROKER);

    private final String queue = peers.queue;
    private final String topic = peers.topic;

    @Test
    void anExclusiveConsumerIsServedAloneUntilItGoes() {
        Peer ordinary = peers.connect().subscribe(queue);
        Peer exclusive = peers.connect().subscribe(queue, "activemq.exclusive:true");

        assertThat(exclusive.sendEach(queue, "a", "b").bodiesUpToMarker(queue)).containsExactly("a", "b");
        exclusive.disconnect();

        assertThat(ordinary.bodiesUpToMarker(queue)).isEmpty();
    }

    @Test
    void aConsumerOfHigherPriorityIsServedWhileItHasRoom() {
        Peer low = peers.connect().subscribe(queue);
        Peer high = peers.connect().subscribe(queue, "activemq.priority:5", "ack:client", "activemq.prefetchSize:2");

        high.sendEach(queue, "a", "b", "c");

        assertThat(high.messages(2)).map(Frame::body).containsExactly("a", "b");
        assertThat(low.bodiesUpToMarker(queue)).containsExactly("c");
    }

    @Test
    void theFirstMessageOfAGroupSaysSo() {
        Peer peer = peers.connect().subscribe(queue);

        peer.send(queue, "a", "JMSXGroupID:g").send(queue, "b", "JMSXGroupID:g");

        assertThat(peer.messages(2))
                .map(message -> message.header("JMSXGroupFirstForConsumer"))
                .containsExactly("true", null);
    }

    @Test
    void oneSubscriptionReadsACompositeOfQueuesAndTopicsAndWildcards() {
        Peer peer = peers.connect().subscribe(queue + ".*," + topic, "ack:client", "activemq.prefetchSize:1");

        for (String destination : List.of(queue + ".a", topic, queue + ".b")) {
            Frame message = peer.send(destination, "x").message();
            peer.settle("ACK", message);

            assertThat(message.header("destination")).isEqualTo(destination);
        }
    }

    @Test
    void aRetroactiveSubscriberStartsWithTheRetainedValue() {
        Mqtt5BlockingClient device = Mqtt5Client.builder()
                .serverHost(Broker.HOST)
                .serverPort(BROKER.port())
                .buildBlocking();
        device.connect();
        device.publishWith()
                .topic(peers.name)
                .qos(MqttQos.AT_LEAST_ONCE)
                .retain(true)
                .payload("21".getBytes(StandardCharsets.UTF_8))
                .send();
        device.disconnect();

        assertThat(peers.connect().subscribe(topic).bodiesUpToMarker(topic)).isEmpty();
        assertThat(peers.connect().subscribe(topic, "activemq.retroactive:true").bodiesUpToMarker(topic))
                .containsExactly("21");
    }

    @Test
    void aConsumersPendingLimitKeepsTheNewestBeyondItsPrefetch() {
        Peer slow = peers.connect()
                .subscribe(topic, "ack:client", "activemq.prefetchSize:1", "activemq.maximumPendingMessageLimit:2")
                .sendEach(topic, "1", "2", "3", "4", "5");

        for (String kept : List.of("1", "4", "5")) {
            Frame message = slow.message();
            assertThat(message.body()).isEqualTo(kept);
            slow.settle("ACK", message);
        }
    }

    @Test
    void aNamedSubscriptionOutlivesABrokenConnectionButNotAGoodbye() {
        String graceful = "/topic/graceful." + peers.name;
        String naming = "subscription-name:" + peers.name;
        Peer broken = peers.connect().subscribe(graceful, naming, "shared:true", "ack:client");
        broken.send(graceful, "unacknowledged").message();
        broken.socket().shutdownOutput();
        broken.socket().awaitClose();

        Peer back = peers.connect().subscribe(graceful, naming, "shared:true", "ack:client");
        assertThat(back.bodiesUpToMarker(graceful)).containsExactly("unacknowledged");
        back.disconnect();

        assertThat(peers.connect().subscribe(graceful, naming, "shared:true").bodiesUpToMarker(graceful))
                .isEmpty();
    }

    @Test
    void aSenderThatAFullQueueHoldsBackCanStillConsumeItsWayOut() {
        String small = "/queue/small." + peers.name;
        Peer peer = peers.connect().sendEach(small, "a", "b").write("SEND", "c", "destination:" + small);

        peer.subscribe(small, "ack:client");
        peer.settle("ACK", peer.messages(2).get(1));

        assertThat(peer.message().body()).isEqualTo("c");
    }

    @Test
    void aGoodbyeLosesNoSendThatAFullQueueHoldsBack() {
        String small = "/queue/small." + peers.name;
        Peer sender = peers.connect().sendEach(small, "a", "b").write("SEND", "c", "destination:" + small);
        sender.request("BEGIN", "transaction:t").write("DISCONNECT", "", "receipt:bye");

        assertThat(peers.connect().subscribe(small).messages(3))
                .map(Frame::body)
                .containsExactly("a", "b", "c");
        assertThat(sender.read().header("receipt-id")).isEqualTo("bye");
    }

    @Test
    void aPolicyMayTakeABodyWithOnlyALengthForText() {
        String textual = "/queue/textual." + peers.name;

        Frame message = peers.connect()
                .subscribe(textual)
                .send(textual, "x", "content-length:1")
                .message();

        assertThat(message.header("content-length")).isNull();
    }

    @Test
    void aConsumerHearsThatItsQueueWasDeleted() {
        Peer peer = peers.connect().subscribe(queue);

        BROKER.http("DELETE", "/api/v1/queues/" + peers.name);

        assertThat(peer.error().body()).contains(queue, "deleted");
    }
}

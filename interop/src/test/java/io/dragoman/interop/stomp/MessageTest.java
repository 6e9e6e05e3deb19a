package io.dragoman.interop.stomp;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.stomp.Peer.Frame;
import io.dragoman.interop.support.Broker;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TextMessage;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a message keeps between STOMP clients, and what the matrix does not show of its way to and from JMS. */
class MessageTest {
    private static final long PATIENCE_MILLIS = 30_000;

    @RegisterExtension
    static final Broker BROKER = new Broker();

    @RegisterExtension
    final Peers peers = new Peers(BROKER);

    private final String queue = peers.queue;

    @Test
    void aConfirmedMessageKeepsItsHeadersAcrossACrashAndAnAcknowledgedOneIsGone() {
        String[] headers = {
            "priority:7",
            "expires:99999999999999",
            "timestamp:1700000000000",
            "type:order",
            "JMSXGroupID:g",
            "correlation-id:a\\cb",
            "reply-to:/topic/r",
            "content-type:application/json",
            "content-length:2",
            "amq-msg-type:text",
            "k:1\\n",
            "größe: 2 ",
            "k:again"
        };
        Peer peer = peers.connect().send(queue, "done").subscribe(queue, "ack:client");
        peer.settle("ACK", peer.message()).send(queue, "{}", headers);

        BROKER.killAndRestart();

        Peer back = peers.connect().subscribe(queue);
        Frame message = back.message();
        assertThat(message.lines()).contains(headers).containsSequence("k:1\\n", "größe: 2 ", "k:again");
        assertThat(message.header("persistent")).isEqualTo("true");
        assertThat(back.bodiesUpToMarker(queue)).isEmpty();
    }

    @Test
    void aQueueDeliversByPriorityAndLeavesOutWhatHasExpiredOrIsDelayed() {
        Peer peer = peers.connect().send(queue, "low", "priority:1").send(queue, "high", "priority:9");
        peer.send(queue, "expired", "expires:1").send(queue, "delayed", "AMQ_SCHEDULED_DELAY:3600000");

        assertThat(peers.drain(queue)).containsExactly("high", "low");
        assertThat(peer.subscribe(queue)
                        .send(queue, "soon", "AMQ_SCHEDULED_DELAY:50")
                        .message()
                        .body())
                .isEqualTo("soon");
    }

    @Test
    void aScriptMaySendEverythingAndHangUpWithoutReading() {
        Peer reader = peers.connect().subscribe(queue);
        Peer script = peers.open();

        script.socket().sendText("CONNECT\n\n\0" + ("SEND\ndestination:" + queue + "\n\nx\0\n").repeat(500));
        script.socket().close();

        reader.messages(500);
        assertThat(reader.bodiesUpToMarker(queue)).isEmpty();
    }

    @Test
    void jsonWithALengthIsATextMessageInJms() throws Exception {
        peers.connect().send(queue, "{}", "content-length:2", "content-type:application/json", "type:order");

        try (JMSContext jms = jms()) {
            Message message = jms.createConsumer(jms.createQueue(peers.name)).receive(PATIENCE_MILLIS);

            assertThat(((TextMessage) message).getText()).isEqualTo("{}");
            assertThat(message.getJMSType()).isEqualTo("order");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.0", "1.1", "1.2"})
    void aJmsRequesterKnowsTheReplyByItsOwnMessageId(String version) throws Exception {
        Peer service = peers.connectAs(version).subscribe(queue, "ack:client");
        try (JMSContext jms = jms()) {
            TemporaryQueue replies = jms.createTemporaryQueue();
            Message request = jms.createTextMessage("ping");
            jms.createProducer().setJMSReplyTo(replies).send(jms.createQueue(peers.name), request);

            Frame shown = service.message();
            service.send(shown.header("reply-to"), "pong", "correlation-id:" + shown.header("message-id"));
            service.settle("ACK", shown);

            assertThat(jms.createConsumer(replies).receive(PATIENCE_MILLIS).getJMSCorrelationID())
                    .isEqualTo(request.getJMSMessageID());
        }
    }

    @Test
    void aPropertyNeverBecomesASecondHeaderInVersion10() {
        try (JMSContext jms = jms()) {
            jms.createProducer()
                    .setProperty("k", "v\nforged:yes\r\n\nbody")
                    .setProperty("a:b", "c")
                    .send(jms.createQueue(peers.name), "real");
        }

        Frame message = peers.connectAs("1.0").subscribe(queue).message();

        assertThat(message.lines()).contains("k:v\\nforged:yes\\r\\n\\nbody", "a\\cb:c");
        assertThat(message.body()).isEqualTo("real");
    }

    @Test
    void aMessageWithANulInAPropertyIsDeadLetteredAndBlocksNothing() throws Exception {
        try (JMSContext jms = jms()) {
            jms.createProducer().setProperty("k", "\0ERROR\n\n").send(jms.createQueue(peers.name), "odd");

            Peer peer = peers.connect().subscribe(queue, "ack:client", "activemq.prefetchSize:1");

            assertThat(peer.bodiesUpToMarker(queue)).isEmpty();
            JMSConsumer dead = jms.createConsumer(jms.createQueue("DLQ"), "k IS NOT NULL");
            assertThat(dead.receive(PATIENCE_MILLIS).getStringProperty("dragoman_reason"))
                    .contains("NUL");
        }
    }

    @Test
    void aDurableSubscriptionOfJmsCanBeResumed() {
        try (JMSContext jms = jms()) {
            jms.setClientID(peers.name);
            jms.createDurableConsumer(jms.createTopic(peers.name), "n").close();
            jms.createProducer().send(jms.createTopic(peers.name), "while away");
        }

        Peer peer = peers.connect("client-id:" + peers.name).subscribe(peers.topic, "activemq.subscriptionName:n");

        assertThat(peer.message().body()).isEqualTo("while away");
    }

    private static JMSContext jms() {
        return new JmsConnectionFactory(
                        "amqp://" + Broker.HOST + ":" + BROKER.port() + "?jms.validatePropertyNames=false")
                .createContext();
    }
}

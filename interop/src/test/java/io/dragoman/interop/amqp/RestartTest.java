package io.dragoman.interop.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import java.io.ByteArrayOutputStream;
import java.util.Map;
import org.apache.qpid.proton.amqp.messaging.Accepted;
import org.apache.qpid.proton.amqp.messaging.AmqpValue;
import org.apache.qpid.proton.amqp.messaging.ApplicationProperties;
import org.apache.qpid.proton.amqp.messaging.Header;
import org.apache.qpid.proton.amqp.transport.Disposition;
import org.apache.qpid.proton.amqp.transport.Transfer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RestartTest {
    @RegisterExtension
    static final Broker BROKER = new Broker().withoutLeakDetection();

    @RegisterExtension
    final Jms jms = new Jms(BROKER);

    @Test
    void aCommittedTransactionSurvivesAKillAndAnOpenOneLeavesNoTrace() throws JMSException {
        Session session = jms.connect("jms.forceSyncSend=true").createSession(Session.SESSION_TRANSACTED);
        Queue in = session.createQueue("in");
        Queue out = session.createQueue("out");
        Jms.send(jms.session(), in, "first", "second");
        MessageConsumer consumer = session.createConsumer(in);
        Jms.send(session, out, "rolled back");
        session.rollback();
        Jms.send(session, out, Jms.texts(consumer, 1).get(0), "committed");
        session.commit();
        Jms.send(session, out, Jms.texts(consumer, 1).get(0), "open");
        BROKER.killAndRestart();

        Session after = jms.session();
        Jms.send(after, in, "marker");
        Jms.send(after, out, "marker");
        assertThat(Jms.texts(after.createConsumer(in), 2)).containsExactly("second", "marker");
        assertThat(Jms.texts(after.createConsumer(out), 3)).containsExactly("first", "committed", "marker");
    }

    @Test
    void subscriptionsSurviveAKillAndSoDoSettlementsBeforeAnAnsweredClose() throws JMSException {
        Session publisher = jms.session();
        Topic topic = publisher.createTopic("news");
        try (Connection connection = jms.connect("jms.clientID=reader")) {
            MessageConsumer consumer = connection.createSession().createDurableConsumer(topic, "sub");
            Jms.send(publisher, topic, "read", "unread");
            assertThat(Jms.texts(consumer, 1)).containsExactly("read");
        }
        BROKER.killAndRestart();

        MessageConsumer resumed = jms.session("jms.clientID=reader").createDurableConsumer(topic, "sub");
        assertThat(Jms.texts(resumed, 1)).containsExactly("unread");
    }

    @Test
    void theBareMessageComesBackByteForByte() {
        // Wide encodings of small values, and two data sections: encoding it again would change it.
        byte[] bare = Peer.hex("00 80 0000000000000073 d0 0000000d 00000001 80 0000000000000007"
                + "005374 d1 0000000f 00000002 b1 00000001 6b 70 00000001 005375 b0 00000001 00 005375 a0 01 ff");
        try (Peer sender = Peer.sender(BROKER, "exact")) {
            sender.send(Peer.transfer(0), durable(), bare);
            assertThat(sender.expect(Disposition.class).getState()).isInstanceOf(Accepted.class);
        }
        BROKER.killAndRestart();

        try (Peer receiver = Peer.receiver(BROKER, "exact", 1)) {
            receiver.expect(Transfer.class);
            assertThat(receiver.nextSection(Header.class).getDurable()).isTrue();
            assertThat(receiver.restOfPayload()).isEqualTo(bare);
        }
    }

    @Test
    void aSelectorFindsItsOneMatchBehindAHundredThousandMessagesOnDisk() throws JMSException {
        sendColoured("red", 100_000);
        sendColoured("blue", 1);
        BROKER.killAndRestart();

        Session session = jms.session();
        Queue queue = session.createQueue("haystack");
        MessageConsumer consumer = session.createConsumer(queue, "colour <> 'red'");
        assertThat(Jms.texts(consumer, 1)).containsExactly("blue 0");
        sendColoured("green", 1);
        assertThat(Jms.texts(consumer, 1)).containsExactly("green 0");
        assertThat(BROKER.admin("/api/v1/queues/haystack").get("depth").asInt()).isGreaterThanOrEqualTo(100_000);
        assertThat(Jms.texts(session.createConsumer(queue), 1)).containsExactly("red 0");
    }

    /** Sends in batches that stay within the link's credit, and returns once all are stored. */
    private static void sendColoured(String colour, int count) {
        ApplicationProperties properties = new ApplicationProperties(Map.of("colour", colour));
        try (Peer sender = Peer.sender(BROKER, "haystack")) {
            for (int sent = 0; sent < count; ) {
                ByteArrayOutputStream batch = new ByteArrayOutputStream();
                for (int end = Math.min(sent + 500, count); sent < end; sent++) {
                    batch.writeBytes(sender.frame(
                            Peer.transfer(sent), durable(), properties, new AmqpValue(colour + " " + sent)));
                }
                sender.socket.send(batch.toByteArray());
                Disposition answer;
                do {
                    answer = sender.skipTo(Disposition.class);
                    assertThat(answer.getState()).isInstanceOf(Accepted.class);
                } while (answer.getLast().intValue() < sent - 1);
            }
        }
    }

    private static Header durable() {
        Header header = new Header();
        header.setDurable(true);
        return header;
    }
}

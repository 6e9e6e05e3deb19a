package io.dragoman.interop.amqp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.dragoman.interop.support.Broker;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;
import jakarta.jms.TextMessage;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JmsQueueTest {
    @RegisterExtension
    static final Broker BROKER = new Broker();

    @RegisterExtension
    final Jms jms = new Jms(BROKER);

    private Session session;
    private Queue queue;

    @BeforeEach
    void connect(TestInfo test) throws JMSException {
        session = jms.session();
        queue = session.createQueue(test.getTestMethod().orElseThrow().getName());
    }

    @Test
    void aMessageSentToANewBareAddressWaitsForALaterReceiver() throws JMSException {
        Jms.send(session, queue, "early");

        assertThat(Jms.texts(jms.session().createConsumer(queue), 1)).containsExactly("early");
    }

    @Test
    void aTimedReceiveOnAnEmptyQueueIsAnsweredAndTheLinkWorksAfterwards() throws JMSException {
        MessageConsumer consumer = jms.session("jms.prefetchPolicy.all=0", "amqp.drainTimeout=20000")
                .createConsumer(queue);
        assertThat(consumer.receive(1)).isNull();
        assertThat(consumer.receiveNoWait()).isNull();

        Jms.send(session, queue, "a", "b");
        assertThat(consumer.receiveNoWait().getBody(String.class)).isEqualTo("a");
        assertThat(Jms.texts(consumer, 1)).containsExactly("b");
    }

    @Test
    void headersPropertiesAndBodyArriveAsSent() throws JMSException {
        MapMessage sent = session.createMapMessage();
        sent.setShort("short", (short) 7);
        sent.setJMSCorrelationID("order-17");
        sent.setJMSType("type");
        sent.setJMSReplyTo(session.createTopic("answers"));
        sent.setFloatProperty("float", 1.5f);
        sent.setStringProperty("JMSXGroupID", "group");
        session.createProducer(queue).send(sent, DeliveryMode.PERSISTENT, 7, 600_000);

        MapMessage got = (MapMessage) Jms.next(session.createConsumer(queue));
        assertThat(got.getObject("short")).isEqualTo((short) 7);
        assertThat(got.getObjectProperty("float")).isEqualTo(1.5f);
        assertThat(headers(got)).isEqualTo(headers(sent));
        assertThat(got.getJMSRedelivered()).isFalse();
    }

    @Test
    void manySessionsAndLinksShareAConnectionWithoutSasl() throws JMSException {
        Connection connection = jms.connect("amqp.saslLayer=false");
        List<MessageConsumer> consumers = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            Session each = connection.createSession();
            for (int link = 0; link < 5; link++) {
                consumers.add(each.createConsumer(each.createQueue("many." + consumers.size())));
            }
        }
        MessageProducer relay = connection.createSession().createProducer(null);
        for (int i = 0; i < consumers.size(); i++) {
            relay.send(
                    session.createQueue("many." + i),
                    session.createTextMessage("for " + i),
                    DeliveryMode.NON_PERSISTENT,
                    4,
                    0);
        }

        for (int i = 0; i < consumers.size(); i++) {
            assertThat(Jms.texts(consumers.get(i), 1)).containsExactly("for " + i);
        }
    }

    @Test
    void presettledMessagesFlowPastTheFirstCreditAndAreNotKept() throws JMSException {
        Connection connection = jms.connect("jms.presettlePolicy.presettleAll=true");
        Session presettled = connection.createSession();
        String[] texts = IntStream.range(0, 1100).mapToObj(String::valueOf).toArray(String[]::new);
        Jms.send(presettled, queue, texts);
        assertThat(Jms.texts(presettled.createConsumer(queue), texts.length)).containsExactly(texts);
        connection.close();

        Jms.send(session, queue, "marker");
        assertThat(Jms.texts(session.createConsumer(queue), 1)).containsExactly("marker");
    }

    @Test
    void aSelectorTakesOnlyItsMatchesAndABadOneIsRefused() throws JMSException {
        MessageProducer producer = session.createProducer(queue);
        for (int n = 0; n < 6; n++) {
            Message message = session.createTextMessage("n" + n);
            message.setIntProperty("n", n);
            message.setJMSCorrelationID(n % 2 == 0 ? "even" : "odd");
            producer.send(message);
        }

        MessageConsumer choosy = session.createConsumer(queue, "n BETWEEN 2 AND 9 AND JMSCorrelationID = 'odd'");
        assertThat(Jms.texts(choosy, 2)).containsExactly("n3", "n5");
        assertThat(Jms.texts(session.createConsumer(queue), 4)).containsExactly("n0", "n1", "n2", "n4");
        assertThatThrownBy(() -> jms.session("jms.validateSelector=false").createConsumer(queue, "n >"))
                .hasMessageContaining("amqp:invalid-field");
    }

    @Test
    void browsingTakesNothing() throws JMSException {
        Jms.send(session, queue, "a", "b");

        List<String> seen = new ArrayList<>();
        for (Enumeration<?> each = session.createBrowser(queue).getEnumeration(); each.hasMoreElements(); ) {
            seen.add(((Message) each.nextElement()).getBody(String.class));
        }
        assertThat(seen).containsExactly("a", "b");
        assertThat(Jms.texts(session.createConsumer(queue), 2)).containsExactly("a", "b");
    }

    @Test
    void higherPrioritiesGoFirst() throws JMSException {
        MessageProducer producer = session.createProducer(queue);
        for (int priority : new int[] {1, 9, 4}) {
            producer.send(session.createTextMessage("p" + priority), DeliveryMode.PERSISTENT, priority, 0);
        }

        assertThat(Jms.texts(session.createConsumer(queue), 3)).containsExactly("p9", "p4", "p1");
    }

    @Test
    void aDelayedMessageIsNotDeliveredEarly() throws JMSException {
        MessageProducer producer = session.createProducer(queue);
        producer.setDeliveryDelay(3_600_000);
        producer.send(session.createTextMessage("in an hour"));
        producer.setDeliveryDelay(300);
        producer.send(session.createTextMessage("soon"));

        Message first = Jms.next(session.createConsumer(queue));
        assertThat(first.getBody(String.class)).isEqualTo("soon");
        assertThat(System.currentTimeMillis()).isGreaterThanOrEqualTo(first.getJMSDeliveryTime());
    }

    @Test
    void anExpiredMessageIsReadableInTheDeadLetterQueueInstead() throws JMSException {
        TextMessage stale = session.createTextMessage("stale");
        session.createProducer(queue).send(stale, DeliveryMode.PERSISTENT, 4, 1);
        await().until(() -> System.currentTimeMillis() > stale.getJMSExpiration());
        Jms.send(session, queue, "fresh");

        MessageConsumer trusting = jms.session("jms.localMessageExpiry=false").createConsumer(queue);
        assertThat(Jms.texts(trusting, 1)).containsExactly("fresh");
        assertThat(Jms.texts(deadLetters(), 1)).containsExactly("stale");
    }

    @ParameterizedTest
    @ValueSource(ints = {DeliveryMode.PERSISTENT, DeliveryMode.NON_PERSISTENT})
    void aMessageThatFailsAgainAndAgainReachesTheDeadLetterQueue(int deliveryMode) throws JMSException {
        session.createProducer(queue).send(session.createTextMessage("poison"), deliveryMode, 4, 0);
        Session transacted = jms.connect().createSession(Session.SESSION_TRANSACTED);
        try (MessageConsumer consumer = transacted.createConsumer(queue)) {
            for (int attempt = 1; attempt <= 10; attempt++) {
                assertThat(Jms.next(consumer).getIntProperty("JMSXDeliveryCount"))
                        .isEqualTo(attempt);
                transacted.rollback();
            }
        }

        Message dead = Jms.next(deadLetters());
        assertThat(dead.getBody(String.class)).isEqualTo("poison");
        assertThat(dead.getStringProperty("dragoman_reason")).isNotEmpty();
    }

    @Test
    void whatAConsumerLeftUnacknowledgedIsRedeliveredAsSuch() throws JMSException {
        Jms.send(session, queue, "a");
        Connection first = jms.connect();
        Jms.next(first.createSession(Session.CLIENT_ACKNOWLEDGE).createConsumer(queue));
        first.close();

        assertThat(Jms.next(session.createConsumer(queue)).getIntProperty("JMSXDeliveryCount"))
                .isEqualTo(2);
    }

    @Test
    void rollbacksOfOneMessageDoNotReorderThoseBehindIt() throws JMSException {
        String[] behind = IntStream.range(0, 12).mapToObj(Integer::toString).toArray(String[]::new);
        Jms.send(session, queue, "troublesome");
        Jms.send(session, queue, behind);
        Session transacted = jms.connect("jms.prefetchPolicy.all=4").createSession(Session.SESSION_TRANSACTED);
        MessageConsumer consumer = transacted.createConsumer(queue);
        for (int attempt = 0; attempt < 8; attempt++) {
            assertThat(Jms.texts(consumer, 1)).containsExactly("troublesome");
            transacted.rollback();
        }

        assertThat(Jms.texts(consumer, 13)).startsWith("troublesome").endsWith(behind);
    }

    /** The pattern of a template that opens everything for each receive. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPrefetchThatWasNeverLookedAtIsNoAttempt(boolean closeConsumerFirst) throws JMSException {
        String[] texts = IntStream.range(0, 12).mapToObj(Integer::toString).toArray(String[]::new);
        Jms.send(session, queue, texts);
        for (String text : texts) {
            try (Connection connection = jms.connect()) {
                MessageConsumer consumer = connection.createSession().createConsumer(queue);
                Message message = Jms.next(consumer);
                assertThat(message.getBody(String.class)).isEqualTo(text);
                assertThat(message.getJMSRedelivered()).isFalse();
                if (closeConsumerFirst) {
                    consumer.close();
                }
            }
        }
    }

    @Test
    void temporaryDestinationsTakeRepliesAndGoWithTheirLink() throws JMSException {
        Session service = jms.session();
        TemporaryQueue replies = session.createTemporaryQueue();
        TemporaryTopic news = session.createTemporaryTopic();
        for (Destination temporary : List.of(replies, news)) {
            try (MessageConsumer consumer = session.createConsumer(temporary)) {
                Jms.send(service, temporary, "reply");
                assertThat(Jms.texts(consumer, 1)).containsExactly("reply");
            }
        }
        Queue byName = service.createQueue(replies.getQueueName());
        assertThatThrownBy(() -> service.createConsumer(byName)).isInstanceOf(JMSException.class);

        replies.delete();
        assertThatThrownBy(() -> service.createProducer(byName)).isInstanceOf(InvalidDestinationException.class);
    }

    @Test
    void aClientIdHasOneConnectionAtATime() throws JMSException {
        Connection first = jms.connect("jms.clientID=only");
        assertThatThrownBy(() -> jms.connect("jms.clientID=only")).isInstanceOf(InvalidClientIDException.class);

        first.close();
        assertThat(jms.connect("jms.clientID=only").getClientID()).isEqualTo("only");
    }

    private MessageConsumer deadLetters() throws JMSException {
        return session.createConsumer(
                session.createQueue("DLQ"), "dragoman_source = 'queue://" + queue.getQueueName() + "'");
    }

    private static List<Object> headers(Message message) throws JMSException {
        return List.of(
                message.getJMSMessageID(),
                message.getJMSCorrelationID(),
                message.getJMSType(),
                message.getJMSDestination(),
                message.getJMSReplyTo(),
                message.getJMSPriority(),
                message.getJMSExpiration(),
                message.getJMSTimestamp(),
                message.getJMSDeliveryMode(),
                message.getStringProperty("JMSXGroupID"));
    }
}

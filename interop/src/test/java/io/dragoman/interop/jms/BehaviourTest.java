package io.dragoman.interop.jms;

import static io.dragoman.interop.jms.Jms.next;
import static io.dragoman.interop.jms.Jms.numbers;
import static io.dragoman.interop.jms.Jms.send;
import static io.dragoman.interop.jms.Jms.sendWith;
import static io.dragoman.interop.jms.Jms.text;
import static io.dragoman.interop.jms.Jms.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.interop.support.Broker;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.DeliveryMode;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.Topic;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What JMS promises, seen through each library: two of them speak OpenWire and one AMQP. */
class BehaviourTest {
    @RegisterExtension
    static final Broker BROKER = new Broker();

    @RegisterExtension
    final Jms jms = new Jms(BROKER);

    private final String name = jms.name();

    @ParameterizedTest
    @EnumSource
    void aQueueKeepsItsOrderBeyondThePrefetch(JmsClient client) throws JMSException {
        Session session = jms.session(client, "jms.prefetchPolicy.all=10");
        Queue queue = session.createQueue(name);
        send(session, queue, numbers(50));
        assertThat(texts(session.createConsumer(queue), 50)).containsExactly(numbers(50));
        jms.awaitQueue(name, "depth", 0);
    }

    @ParameterizedTest
    @EnumSource
    void aHigherPriorityComesFirst(JmsClient client) throws JMSException {
        Session session = jms.session(client);
        Queue queue = session.createQueue(name);
        MessageProducer producer = session.createProducer(queue);
        for (int priority : new int[] {1, 9, 4}) {
            producer.send(session.createTextMessage("p" + priority), DeliveryMode.PERSISTENT, priority, 0);
        }
        assertThat(texts(session.createConsumer(queue), 3)).containsExactly("p9", "p4", "p1");
    }

    @ParameterizedTest
    @EnumSource
    void aSelectorLeavesTheRest(JmsClient client) throws JMSException {
        Session session = jms.session(client);
        Queue queue = session.createQueue(name);
        sendWith(session, queue, "small", "size", 1);
        sendWith(session, queue, "large", "size", 100);
        assertThat(texts(session.createConsumer(queue, "size > 10"), 1)).containsExactly("large");
        assertThat(jms.drain(client, name)).containsExactly("small");
    }

    @ParameterizedTest
    @EnumSource
    void aMessageCanBeSelectedByTheIdThatItsSenderSaw(JmsClient client) throws JMSException {
        Session session = jms.session(client);
        Queue queue = session.createQueue(name);
        Message wanted = session.createTextMessage("wanted");
        send(session, queue, "other");
        send(session, queue, wanted);
        String selector = "JMSMessageID = '" + wanted.getJMSMessageID() + "'";
        assertThat(texts(session.createConsumer(queue, selector), 1)).containsExactly("wanted");
    }

    @ParameterizedTest
    @EnumSource
    void aBrowserShowsAllAndTakesNothing(JmsClient client) throws JMSException {
        Session session = jms.session(client, "jms.prefetchPolicy.all=4");
        Queue queue = session.createQueue(name);
        send(session, queue, numbers(12));
        List<String> shown = new ArrayList<>();
        for (Enumeration<?> all = session.createBrowser(queue).getEnumeration(); all.hasMoreElements(); ) {
            shown.add(text((Message) all.nextElement()));
        }
        assertThat(shown).containsExactly(numbers(12));
        assertThat(jms.drain(client, name)).containsExactly(numbers(12));
    }

    @ParameterizedTest
    @EnumSource
    void anUnreadPrefetchReturnsUntouched(JmsClient client) throws JMSException {
        Connection connection = jms.connect(client);
        Session session = Jms.session(connection, Session.AUTO_ACKNOWLEDGE);
        Queue queue = session.createQueue(name);
        send(session, queue, "a", "b", "c");
        MessageConsumer consumer = session.createConsumer(queue);
        jms.awaitQueue(name, "in_flight", 3);
        assertThat(texts(consumer, 1)).containsExactly("a");
        connection.close();
        assertThat(jms.drain(client, name)).containsExactly("b", "c");
    }

    @ParameterizedTest
    @EnumSource
    void oneConsumersReadingDoesNotCountAgainstAnothersPrefetch(JmsClient client) throws JMSException {
        Connection connection = jms.connect(client);
        Session session = Jms.session(connection, Session.AUTO_ACKNOWLEDGE);
        Queue idle = session.createQueue(name);
        Queue busy = session.createQueue(name + ".busy");
        session.createConsumer(idle);
        send(session, idle, "unread");
        send(session, busy, "read");
        next(session.createConsumer(busy));
        connection.close();
        assertThat(jms.drain(client, name)).containsExactly("unread");
    }

    @ParameterizedTest
    @EnumSource
    void whatAnyConsumerOfASessionReadIsRedelivered(JmsClient client) throws JMSException {
        Connection connection = jms.connect(client);
        Session session = Jms.session(connection, Session.CLIENT_ACKNOWLEDGE);
        for (String queueName : List.of(name + ".a", name + ".b")) {
            send(session, session.createQueue(queueName), "read");
            next(session.createConsumer(session.createQueue(queueName)));
        }
        connection.close();
        assertThat(jms.drain(client, name + ".a")).containsExactly("read#2");
        assertThat(jms.drain(client, name + ".b")).containsExactly("read#2");
    }

    @ParameterizedTest
    @EnumSource
    void whatWasReadAndNotAcknowledgedReturnsAsRedelivered(JmsClient client) throws JMSException {
        Connection connection = jms.connect(client);
        Session session = Jms.session(connection, Session.CLIENT_ACKNOWLEDGE);
        Queue queue = session.createQueue(name);
        send(session, queue, "a", "b", "c");
        MessageConsumer consumer = session.createConsumer(queue);
        next(consumer).acknowledge();
        next(consumer);
        connection.close();
        assertThat(jms.drain(client, name)).containsExactly("b#2", "c");
    }

    @ParameterizedTest
    @EnumSource
    void recoverStartsAgainAfterTheLastAcknowledgement(JmsClient client) throws JMSException {
        Session session = Jms.session(jms.connect(client), Session.CLIENT_ACKNOWLEDGE);
        Queue queue = session.createQueue(name);
        send(session, queue, "a", "b", "c", "d");
        MessageConsumer consumer = session.createConsumer(queue);
        next(consumer).acknowledge();
        texts(consumer, 2);
        session.recover();
        assertThat(texts(consumer, 2)).containsExactly("b#2", "c#2");
        next(consumer).acknowledge();
        jms.awaitQueue(name, "depth", 0);
    }

    @ParameterizedTest
    @EnumSource
    void aClientMayReadFarMoreThanItsPrefetchBeforeItAcknowledges(JmsClient client) throws JMSException {
        Session session = Jms.session(jms.connect(client, "jms.prefetchPolicy.all=2"), Session.CLIENT_ACKNOWLEDGE);
        Queue queue = session.createQueue(name);
        send(session, queue, numbers(20));
        MessageConsumer consumer = session.createConsumer(queue);
        texts(consumer, 19);
        next(consumer).acknowledge();
        jms.awaitQueue(name, "depth", 0);
    }

    @ParameterizedTest
    @EnumSource
    void withNoPrefetchEachReceiveAsksForOne(JmsClient client) throws JMSException {
        Session session = jms.session(client, "jms.prefetchPolicy.all=0");
        Queue queue = session.createQueue(name);
        MessageConsumer consumer = session.createConsumer(queue);
        assertThat(consumer.receiveNoWait()).isNull();
        assertThat(consumer.receive(20)).isNull();
        send(session, queue, "a", "b", "c");
        assertThat(text(consumer.receiveNoWait())).isEqualTo("a");
        assertThat(text(consumer.receive())).isEqualTo("b");
        assertThat(jms.drain(client, name)).containsExactly("c");
    }

    @ParameterizedTest
    @EnumSource
    void aTransactionReceivesAndSendsAsOne(JmsClient client) throws JMSException {
        Session worker = Jms.session(jms.connect(client), Session.SESSION_TRANSACTED);
        Queue jobs = worker.createQueue(name);
        Queue results = worker.createQueue(name + ".out");
        send(jms.session(client), jobs, "job");
        MessageConsumer consumer = worker.createConsumer(jobs);

        assertThat(texts(consumer, 1)).containsExactly("job");
        send(worker, results, "dropped");
        worker.rollback();
        assertThat(texts(consumer, 1)).containsExactly("job#2");
        send(worker, results, "kept");
        worker.commit();

        worker.close();
        jms.awaitQueue(name, "consumers", 0);
        assertThat(jms.drain(client, name)).isEmpty();
        assertThat(jms.drain(client, name + ".out")).containsExactly("kept");
    }

    @ParameterizedTest
    @EnumSource
    void eachRollbackCountsForTheNextConsumerToo(JmsClient client) throws JMSException {
        Connection connection = jms.connect(client);
        Session worker = Jms.session(connection, Session.SESSION_TRANSACTED);
        Queue queue = worker.createQueue(name);
        send(jms.session(client), queue, "job");
        MessageConsumer consumer = worker.createConsumer(queue);
        for (int i = 0; i < 3; i++) {
            next(consumer);
            worker.rollback();
        }
        connection.close();
        assertThat(jms.drain(client, name)).containsExactly("job#4");
    }

    @ParameterizedTest
    @EnumSource
    void closingRollsATransactionBack(JmsClient client) throws JMSException {
        Connection connection = jms.connect(client);
        Session worker = Jms.session(connection, Session.SESSION_TRANSACTED);
        Queue queue = worker.createQueue(name);
        send(jms.session(client), queue, "read", "unread");
        next(worker.createConsumer(queue));
        send(worker, queue, "dropped");
        connection.close();
        assertThat(jms.drain(client, name)).containsExactly("read#2", "unread");
    }

    @ParameterizedTest
    @EnumSource
    void aConsumerThatIsClosedInATransactionStillCommits(JmsClient client) throws JMSException {
        Session worker = Jms.session(jms.connect(client), Session.SESSION_TRANSACTED);
        Queue queue = worker.createQueue(name);
        send(jms.session(client), queue, "a", "b");
        try (MessageConsumer consumer = worker.createConsumer(queue)) {
            next(consumer);
        }
        worker.commit();
        worker.close();
        jms.awaitQueue(name, "consumers", 0);
        assertThat(jms.drain(client, name)).containsExactly("b");
    }

    @ParameterizedTest
    @EnumSource
    void everySubscriberOfATopicGetsEachMessage(JmsClient client) throws JMSException {
        Session session = jms.session(client);
        MessageConsumer exact = session.createConsumer(session.createTopic(name + ".eu.north"));
        MessageConsumer oneLevel = session.createConsumer(session.createTopic(name + ".*"));
        MessageConsumer all = session.createConsumer(session.createTopic(name + ".>"));
        send(session, session.createTopic(name + ".eu.north"), "deep");
        send(session, session.createTopic(name + ".eu"), "shallow");
        assertThat(texts(exact, 1)).containsExactly("deep");
        assertThat(texts(oneLevel, 1)).containsExactly("shallow");
        assertThat(texts(all, 2)).containsExactly("deep", "shallow");
    }

    @ParameterizedTest
    @EnumSource
    void noLocalLeavesOutTheConnectionsOwn(JmsClient client) throws JMSException {
        Session session = jms.session(client);
        Topic topic = session.createTopic(name);
        MessageConsumer consumer = session.createConsumer(topic, null, true);
        send(session, topic, "own");
        send(jms.session(client), topic, "other");
        assertThat(texts(consumer, 1)).containsExactly("other");
    }

    @ParameterizedTest
    @EnumSource
    void aDurableSubscriptionCollectsUntilItIsDeleted(JmsClient client) throws JMSException {
        Session session = jms.session(client, "jms.clientID=" + name);
        Topic topic = session.createTopic(name);
        session.createDurableSubscriber(topic, "sub").close();
        send(session, topic, "while away");
        MessageConsumer consumer = session.createDurableSubscriber(topic, "sub");
        assertThat(texts(consumer, 1)).containsExactly("while away");
        assertThatThrownBy(() -> session.unsubscribe("sub")).isInstanceOf(JMSException.class);
        consumer.close();

        session.unsubscribe("sub");
        assertThatThrownBy(() -> session.unsubscribe("sub")).isInstanceOf(InvalidDestinationException.class);
        send(session, topic, "lost");
        MessageConsumer fresh = session.createDurableSubscriber(topic, "sub");
        send(session, topic, "new");
        assertThat(texts(fresh, 1)).containsExactly("new");
    }

    @ParameterizedTest
    @EnumSource
    void aClientIdHasOneOwnerAndIsFreeOnceThatHasClosed(JmsClient client) throws JMSException {
        Connection first = jms.connect(client, "jms.clientID=" + name);
        ConnectionFactory factory = client.factory(BROKER.port(), "");
        Connection second = factory.createConnection();
        assertThatThrownBy(() -> second.setClientID(name)).isInstanceOf(InvalidClientIDException.class);
        second.close();
        first.close();
        for (int i = 0; i < 10; i++) {
            jms.connect(client, "jms.clientID=" + name).close();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aReplyReachesATemporaryQueueOfAnyClient(JmsClient client) throws JMSException {
        for (JmsClient other : JmsClient.values()) {
            Session requester = jms.session(client);
            Message request = requester.createTextMessage("ping");
            request.setJMSReplyTo(requester.createTemporaryQueue());
            request.setJMSCorrelationID("order-17");
            send(requester, requester.createQueue(name + other), request);

            // It connects only now, so it must be told of a temporary queue that is older than itself.
            Session service = jms.session(other);
            Message received = next(service.createConsumer(service.createQueue(name + other)));
            assertThat(received.getJMSReplyTo()).isInstanceOf(TemporaryQueue.class);
            Message reply = service.createTextMessage("pong");
            reply.setJMSCorrelationID(received.getJMSCorrelationID());
            send(service, received.getJMSReplyTo(), reply);

            Message answer = next(requester.createConsumer(request.getJMSReplyTo()));
            assertThat(List.of(text(answer), answer.getJMSCorrelationID())).containsExactly("pong", "order-17");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aTemporaryQueueGoesWithItsConnection(JmsClient client) throws JMSException {
        Connection owner = jms.connect(client);
        TemporaryQueue queue = Jms.session(owner, Session.AUTO_ACKNOWLEDGE).createTemporaryQueue();
        Session other = jms.session(client);
        send(other, queue, "in time");
        owner.close();
        assertThatThrownBy(() -> send(other, queue, "too late")).isInstanceOf(InvalidDestinationException.class);
    }

    @ParameterizedTest
    @EnumSource
    void aGroupStaysWithOneConsumer(JmsClient client) throws JMSException {
        Session session = jms.session(client);
        Queue queue = session.createQueue(name);
        MessageConsumer first = session.createConsumer(queue);
        MessageConsumer second = jms.session(client).createConsumer(queue);
        for (String group : "a a b b a b".split(" ")) {
            sendWith(session, queue, group, "JMSXGroupID", group);
        }
        assertThat(List.of(texts(first, 3), texts(second, 3)))
                .containsExactlyInAnyOrder(List.of("a", "a", "a"), List.of("b", "b", "b"));
    }

    @ParameterizedTest
    @EnumSource
    void anExpiredMessageIsNotDelivered(JmsClient client) throws JMSException {
        Session session = jms.session(client);
        Queue queue = session.createQueue(name);
        session.createProducer(queue).send(session.createTextMessage("stale"), DeliveryMode.PERSISTENT, 4, 1);
        jms.awaitQueue(name, "expired", 1);
        assertThat(jms.drain(client, name)).isEmpty();
    }
}

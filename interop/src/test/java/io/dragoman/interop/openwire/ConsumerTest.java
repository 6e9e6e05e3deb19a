package io.dragoman.interop.openwire;

import static io.dragoman.interop.jms.Jms.next;
import static io.dragoman.interop.jms.Jms.numbers;
import static io.dragoman.interop.jms.Jms.send;
import static io.dragoman.interop.jms.Jms.sendWith;
import static io.dragoman.interop.jms.Jms.text;
import static io.dragoman.interop.jms.Jms.texts;
import static io.dragoman.interop.jms.JmsClient.ACTIVEMQ_6;
import static io.dragoman.interop.jms.JmsClient.QPID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.dragoman.interop.jms.Jms;
import io.dragoman.interop.support.Broker;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.jms.TemporaryTopic;
import jakarta.jms.Topic;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.ActiveMQSession;
import org.apache.activemq.advisory.DestinationSource;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTopic;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** ActiveMQ's own ways to receive and acknowledge. */
class ConsumerTest {
    @RegisterExtension
    static final Broker BROKER = new Broker().config("""
            [[policy]]
            match = "topic://recent.>"
            recovery = "last-image"

            [[policy]]
            match = "queue://fragile.>"
            max_deliveries = 2
            """);

    @RegisterExtension
    final Jms jms = new Jms(BROKER);

    private final String name = jms.name();
    private final ActiveMQQueue queue = new ActiveMQQueue(name);
    private Session session;

    @BeforeEach
    void connect() throws JMSException {
        session = jms.session(ACTIVEMQ_6);
    }

    @Test
    void anIndividualAcknowledgementCoversOneMessage() throws JMSException {
        send(session, queue, "a", "b", "c", "d");
        Session picky = Jms.session(jms.connect(ACTIVEMQ_6), ActiveMQSession.INDIVIDUAL_ACKNOWLEDGE);
        MessageConsumer consumer = picky.createConsumer(queue);
        next(consumer);
        Message second = next(consumer);
        next(consumer);
        second.acknowledge();
        consumer.close();
        jms.awaitQueue(name, "consumers", 0);
        assertThat(jms.drain(ACTIVEMQ_6, name)).containsExactly("a#2", "c#2", "d");
    }

    @ParameterizedTest
    @CsvSource({
        "1, jms.optimizeAcknowledge=true",
        "1, jms.sendAcksAsync=false",
        "3, jms.optimizeAcknowledge=false",
    })
    void everyWayToAcknowledgeKeepsADurableSubscriberGoing(int mode, String option) throws JMSException {
        String[] options = {option, "jms.prefetchPolicy.all=16", "jms.clientID=" + name};
        Topic topic = session.createTopic(name);
        Connection connection = jms.connect(ACTIVEMQ_6, options);
        MessageConsumer consumer = Jms.session(connection, mode).createDurableSubscriber(topic, "sub");
        send(session, topic, numbers(50));
        send(session, topic, "unread");
        assertThat(texts(consumer, 50)).containsExactly(numbers(50));
        connection.close();
        assertThat(texts(jms.session(ACTIVEMQ_6, options).createDurableSubscriber(topic, "sub"), 1))
                .containsExactly("unread");
    }

    @Test
    void thePrefetchBoundsWhatAConsumerHolds() throws JMSException {
        session.createConsumer(new ActiveMQQueue(name + "?consumer.prefetchSize=2"));
        send(session, queue, "a", "b", "c");
        assertThat(jms.drain(ACTIVEMQ_6, name)).containsExactly("c");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jms.nonBlockingRedelivery=false",
                "jms.nonBlockingRedelivery=true",
                "wireFormat.tightEncodingEnabled=false"
            })
    void theClientsRedeliveryPolicyEndsInTheDeadLetterQueue(String option) throws JMSException {
        Connection connection = jms.connect(ACTIVEMQ_6, "jms.redeliveryPolicy.maximumRedeliveries=2", option);
        Session worker = Jms.session(connection, Session.SESSION_TRANSACTED);
        MessageConsumer consumer = worker.createConsumer(queue);
        sendWith(session, queue, "poison", "size", 3L);
        for (String attempt : List.of("poison", "poison#2", "poison#3")) {
            assertThat(texts(consumer, 1)).containsExactly(attempt);
            worker.rollback();
        }
        Message dead = deadLetterFrom(name);
        assertThat(dead.getStringProperty("dragoman_reason")).contains("exceeds redelivery policy limit");
        assertThat(dead.getObjectProperty("size")).isEqualTo(3L);
        assertThat(dead.getJMSDestination()).isEqualTo(new ActiveMQQueue("DLQ"));
        assertThat(((ActiveMQMessage) dead).getOriginalDestination()).isEqualTo(queue);
        jms.awaitQueue(name, "depth", 0);
    }

    @Test
    void aListenerThatThrowsGetsTheMessageAgain() throws Exception {
        BlockingQueue<Boolean> redelivered = new LinkedBlockingQueue<>();
        session.createConsumer(queue).setMessageListener(message -> {
            boolean again = ((ActiveMQMessage) message).isRedelivered();
            redelivered.add(again);
            if (!again) {
                throw new IllegalArgumentException("not yet");
            }
        });
        send(jms.session(ACTIVEMQ_6), queue, "x");
        jms.awaitQueue(name, "acknowledged", 1);
        assertThat(redelivered).containsExactly(false, true);
    }

    @ParameterizedTest
    @CsvSource({"3, jms.optimizeAcknowledge=false", "1, jms.optimizeAcknowledge=true"})
    void aListenerThatThrowsDoesNotStallBatchedAcknowledgements(int mode, String option) throws JMSException {
        Topic topic = session.createTopic(name);
        Set<Object> seen = ConcurrentHashMap.newKeySet();
        Session batching = Jms.session(jms.connect(ACTIVEMQ_6, option, "jms.prefetchPolicy.all=10"), mode);
        batching.createConsumer(topic).setMessageListener(message -> {
            if (seen.add(((ActiveMQMessage) message).getMessageId()) && seen.size() % 4 == 0) {
                throw new IllegalArgumentException("not this one");
            }
        });
        send(session, topic, numbers(60));
        await().until(() -> seen.size() == 60);
    }

    @Test
    void theBrokersLimitHoldsForConsumersThatComeAndGo() throws JMSException {
        Queue fragile = session.createQueue("fragile." + name);
        send(session, fragile, "read", "unread");
        for (String attempt : List.of("read", "read#2")) {
            try (Connection connection = jms.connect(ACTIVEMQ_6)) {
                assertThat(texts(
                                Jms.session(connection, Session.SESSION_TRANSACTED)
                                        .createConsumer(fragile),
                                1))
                        .containsExactly(attempt);
            }
        }
        assertThat(text(deadLetterFrom("fragile." + name))).isEqualTo("read");
        assertThat(jms.drain(ACTIVEMQ_6, "fragile." + name)).containsExactly("unread");
    }

    @Test
    void aMessageThatExpiresInThePrefetchIsCountedAndDeadLettered() throws JMSException {
        MessageConsumer consumer = session.createConsumer(queue);
        Message stale = session.createTextMessage("stale");
        session.createProducer(queue).send(stale, DeliveryMode.PERSISTENT, 4, 500);
        send(session, queue, "fresh");
        await().until(() -> System.currentTimeMillis() > stale.getJMSExpiration());
        assertThat(texts(consumer, 1)).containsExactly("fresh");
        assertThat(deadLetterFrom(name).getJMSExpiration()).isZero();
        jms.awaitQueue(name, "expired", 1);
    }

    @Test
    void anExclusiveConsumerGetsAllUntilItGoes() throws JMSException {
        ActiveMQQueue exclusive = new ActiveMQQueue(name + "?consumer.exclusive=true");
        MessageConsumer first = session.createConsumer(exclusive);
        MessageConsumer second = session.createConsumer(exclusive);
        send(session, queue, "a", "b", "c");
        assertThat(texts(first, 2)).containsExactly("a", "b");
        first.close();
        assertThat(texts(second, 1)).containsExactly("c");
    }

    @Test
    void aConsumerOfHigherPriorityIsServedWhileItHasRoom() throws JMSException {
        MessageConsumer low = session.createConsumer(queue);
        MessageConsumer high =
                session.createConsumer(new ActiveMQQueue(name + "?consumer.priority=5&consumer.prefetchSize=2"));
        send(session, queue, "a", "b", "c");
        assertThat(texts(low, 1)).containsExactly("c");
        assertThat(texts(high, 2)).containsExactly("a", "b");
    }

    @Test
    void aRetroactiveConsumerStartsWithWhatWasKept() throws JMSException {
        send(session, session.createTopic("recent." + name), "old", "latest");
        MessageConsumer consumer =
                session.createConsumer(new ActiveMQTopic("recent." + name + "?consumer.retroactive=true"));
        assertThat(texts(consumer, 1)).containsExactly("latest");
    }

    @Test
    void aPendingLimitKeepsOnlyTheNewestForASlowSubscriber() throws JMSException {
        MessageConsumer slow = session.createConsumer(
                new ActiveMQTopic(name + "?consumer.prefetchSize=1&consumer.maximumPendingMessageLimit=2"));
        send(session, session.createTopic(name), numbers(10));
        assertThat(texts(slow, 3)).containsExactly("0", "8", "9");
    }

    @Test
    void aNegativeSequenceEndsAGroup() throws JMSException {
        MessageConsumer consumer = session.createConsumer(queue);
        List<Boolean> firsts = new ArrayList<>();
        for (int sequence : new int[] {1, 2, -1, 1}) {
            Message message = session.createMessage();
            message.setStringProperty("JMSXGroupID", "g");
            message.setIntProperty("JMSXGroupSeq", sequence);
            send(session, queue, message);
            firsts.add(next(consumer).getBooleanProperty("JMSXGroupFirstForConsumer"));
        }
        assertThat(firsts).containsExactly(true, false, false, true);
    }

    @Test
    void compositeAndWildcardDestinationsReadSeveralQueues() throws JMSException {
        MessageConsumer listed = session.createConsumer(new ActiveMQQueue(name + ".a," + name + ".b"));
        MessageConsumer matching = session.createConsumer(new ActiveMQQueue(name + ".deep.*"));
        MessageConsumer topic = session.createConsumer(session.createTopic(name));
        send(session, new ActiveMQQueue("%1$s.a,%1$s.b,%1$s.deep.c,topic://%1$s".formatted(name)), "x");
        assertThat(List.of(next(listed).getJMSDestination(), next(listed).getJMSDestination()))
                .containsExactlyInAnyOrder(new ActiveMQQueue(name + ".a"), new ActiveMQQueue(name + ".b"));
        assertThat(next(matching).getJMSDestination()).isEqualTo(new ActiveMQQueue(name + ".deep.c"));
        assertThat(texts(topic, 1)).containsExactly("x");
        jms.awaitQueue(name + ".a", "depth", 0);
        jms.awaitQueue(name + ".b", "depth", 0);
    }

    @Test
    void aVirtualTopicFeedsEachConsumerQueue() throws JMSException {
        MessageConsumer first = session.createConsumer(session.createQueue("Consumer.A.VirtualTopic." + name));
        session.createConsumer(session.createQueue("Consumer.B.VirtualTopic." + name))
                .close();
        send(session, session.createTopic("VirtualTopic." + name), "x");
        assertThat(texts(first, 1)).containsExactly("x");
        assertThat(jms.drain(ACTIVEMQ_6, "Consumer.B.VirtualTopic." + name)).containsExactly("x");
    }

    @Test
    void theContentTypeIsAPropertyThatSelectorsSee() throws JMSException {
        sendWith(session, queue, "1,2", "contentType", "text/csv");
        assertThat(next(session.createConsumer(queue, "contentType = 'text/csv'"))
                        .getStringProperty("contentType"))
                .isEqualTo("text/csv");
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "0, 1", "1, 2", "500, 1"})
    void aBrowserEndsInEveryKindOfSession(int prefetch, int mode) throws JMSException {
        Session browsing = Jms.session(jms.connect(ACTIVEMQ_6, "jms.prefetchPolicy.all=" + prefetch), mode);
        assertThat(browsing.createBrowser(queue).getEnumeration().hasMoreElements())
                .isFalse();
        send(session, queue, "a", "b", "c");
        Enumeration<?> all = browsing.createBrowser(queue).getEnumeration();
        assertThat(Collections.list(all)).hasSize(3);
    }

    @Test
    void theDestinationSourceFollowsAllProtocols() throws JMSException {
        send(session, queue, "makes the queue");
        ActiveMQConnection connection = (ActiveMQConnection) jms.connect(ACTIVEMQ_6);
        DestinationSource source = connection.getDestinationSource();
        Session amqp = jms.session(QPID);
        send(amqp, amqp.createTopic(name), "makes the topic");
        TemporaryTopic temporary = amqp.createTemporaryTopic();
        await().until(() -> source.getQueues().contains(queue)
                && source.getTopics().contains(new ActiveMQTopic(name))
                && source.getTemporaryTopics().size() == 1);

        temporary.delete();
        connection.destroyDestination(queue);
        await().until(() -> !source.getQueues().contains(queue)
                && source.getTemporaryTopics().isEmpty());
    }

    @Test
    void deletingAQueueClosesItsConsumersAndSaysWhy() throws Exception {
        Connection reader = jms.connect(ACTIVEMQ_6);
        CompletableFuture<JMSException> told = new CompletableFuture<>();
        reader.setExceptionListener(told::complete);
        MessageConsumer consumer = Jms.session(reader, Session.AUTO_ACKNOWLEDGE).createConsumer(queue);
        ((ActiveMQConnection) jms.connect(ACTIVEMQ_6)).destroyDestination(queue);
        assertThat(told.get(Jms.PATIENCE_MILLIS, TimeUnit.MILLISECONDS)).hasMessageContaining("deleted");
        assertThatThrownBy(consumer::receiveNoWait).hasMessageContaining("closed");
    }

    @Test
    void aConnectionCanLogInAgainUnderAnotherId() throws JMSException {
        ActiveMQConnection pooled = (ActiveMQConnection) jms.connect(ACTIVEMQ_6, "jms.clientID=" + name);
        pooled.doCleanup(true);
        jms.connect(ACTIVEMQ_6, "jms.clientID=" + name);
        pooled.setClientID(name + "-again");
        send(Jms.session(pooled, Session.AUTO_ACKNOWLEDGE), queue, "x");
        assertThat(jms.drain(ACTIVEMQ_6, name)).containsExactly("x");
    }

    private Message deadLetterFrom(String queueName) throws JMSException {
        return next(
                session.createConsumer(session.createQueue("DLQ"), "dragoman_source = 'queue://" + queueName + "'"));
    }
}

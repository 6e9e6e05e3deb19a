package io.dragoman.interop.openwire;

import static io.dragoman.interop.jms.Jms.next;
import static io.dragoman.interop.jms.Jms.numbers;
import static io.dragoman.interop.jms.Jms.send;
import static io.dragoman.interop.jms.Jms.sendWith;
import static io.dragoman.interop.jms.Jms.texts;
import static io.dragoman.interop.jms.JmsClient.ACTIVEMQ_6;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.dragoman.interop.jms.Jms;
import io.dragoman.interop.support.Broker;
import jakarta.jms.Connection;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageFormatException;
import jakarta.jms.Queue;
import jakarta.jms.ResourceAllocationException;
import jakarta.jms.Session;
import jakarta.jms.TransactionRolledBackException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.ScheduledMessage;
import org.apache.activemq.command.ActiveMQQueue;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** ActiveMQ's own ways to send, and what a sender hears when its message is refused. */
class ProducerTest {
    @RegisterExtension
    static final Broker BROKER = new Broker().config("""
            [limits]
            max_message_size = "64KB"

            [[policy]]
            match = "queue://rejecting.>"
            max_messages = 1
            when_full = "reject"

            [[policy]]
            match = "queue://blocking.>"
            max_messages = 2
            when_full = "block"
            """);

    @RegisterExtension
    final Jms jms = new Jms(BROKER);

    private final String name = jms.name();
    private final ActiveMQQueue queue = new ActiveMQQueue(name);
    private final ActiveMQQueue full = new ActiveMQQueue("rejecting." + name);
    private Session session;

    @BeforeEach
    void fillAQueue() throws JMSException {
        session = jms.session(ACTIVEMQ_6);
        send(session, full, "fills it");
    }

    @Test
    void aWindowLetsAsynchronousSendsGoOn() throws JMSException {
        Connection connection = jms.connect(ACTIVEMQ_6, "jms.useAsyncSend=true", "jms.producerWindowSize=4096");
        send(Jms.session(connection, Session.AUTO_ACKNOWLEDGE), queue, numbers(100));
        connection.close();
        assertThat(jms.drain(ACTIVEMQ_6, name)).containsExactly(numbers(100));
    }

    @Test
    void aGoodbyeWaitsForSendsThatAFullQueueHolds() throws Exception {
        Queue blocking = session.createQueue("blocking." + name);
        Connection connection = jms.connect(ACTIVEMQ_6, "jms.useAsyncSend=true");
        send(Jms.session(connection, Session.AUTO_ACKNOWLEDGE), blocking, numbers(20));
        FutureTask<Void> goodbye = new FutureTask<>(() -> {
            connection.close();
            return null;
        });
        new Thread(goodbye).start();
        await().until(((ActiveMQConnection) connection)::isClosing);
        assertThat(texts(session.createConsumer(blocking), 20)).containsExactly(numbers(20));
        goodbye.get();
    }

    @Test
    void aRefusedSendThrows() {
        assertThatThrownBy(() -> send(session, full, "one too many")).isInstanceOf(ResourceAllocationException.class);
        assertThatThrownBy(() -> send(session, queue, "x".repeat(70_000))).hasMessageContaining("max_message_size");
    }

    @Test
    void aRefusedAsynchronousSendReachesTheExceptionListenerAndFreesItsWindow() throws Exception {
        Connection connection = jms.connect(ACTIVEMQ_6, "jms.useAsyncSend=true", "jms.producerWindowSize=1");
        BlockingQueue<JMSException> told = new LinkedBlockingQueue<>();
        connection.setExceptionListener(told::add);
        send(Jms.session(connection, Session.AUTO_ACKNOWLEDGE), full, "one", "two");
        await().until(() -> told.size() == 2);
        assertThat(told).hasOnlyElementsOfType(ResourceAllocationException.class);
    }

    @Test
    void aCompositeSendReachesAllOrNone() throws JMSException {
        assertThatThrownBy(() -> send(session, new ActiveMQQueue(name + "," + full.getQueueName()), "x"))
                .isInstanceOf(ResourceAllocationException.class);
        assertThat(jms.drain(ACTIVEMQ_6, name)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTransactionWithARefusedSendRollsBackAndDoublesNothing(boolean tooLarge) throws JMSException {
        send(session, queue, "job");
        Session worker = Jms.session(jms.connect(ACTIVEMQ_6), Session.SESSION_TRANSACTED);
        MessageConsumer consumer = worker.createConsumer(queue);
        next(consumer);
        send(worker, queue, "dropped");
        send(worker, tooLarge ? queue : full, "x".repeat(tooLarge ? 70_000 : 1));
        assertThatThrownBy(worker::commit).isInstanceOf(TransactionRolledBackException.class);

        send(session, queue, "marker");
        assertThat(texts(consumer, 2)).containsExactly("job#2", "marker");
        worker.commit();
        jms.awaitQueue(name, "depth", 0);
    }

    @Test
    void aScheduledMessageWaitsItsTurn() throws JMSException {
        MessageConsumer consumer = session.createConsumer(queue);
        sendWith(session, queue, "in an hour", ScheduledMessage.AMQ_SCHEDULED_DELAY, 3_600_000L);
        sendWith(session, queue, "soon", ScheduledMessage.AMQ_SCHEDULED_DELAY, 50L);
        assertThat(texts(consumer, 1)).containsExactly("soon");
    }

    @Test
    void aRepeatingScheduleIsRefused() {
        assertThatThrownBy(() -> sendWith(session, queue, "x", ScheduledMessage.AMQ_SCHEDULED_REPEAT, 3))
                .isInstanceOf(MessageFormatException.class)
                .hasMessageContaining("AMQ_SCHEDULED_REPEAT");
    }

    @Test
    void aMisplacedWildcardIsRefused() {
        assertThatThrownBy(() -> session.createConsumer(session.createTopic("a.>.b")))
                .isInstanceOf(InvalidDestinationException.class);
    }
}

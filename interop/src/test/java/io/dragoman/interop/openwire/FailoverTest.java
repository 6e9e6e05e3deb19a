package io.dragoman.interop.openwire;

import static io.dragoman.interop.jms.Jms.next;
import static io.dragoman.interop.jms.Jms.numbers;
import static io.dragoman.interop.jms.Jms.send;
import static io.dragoman.interop.jms.Jms.texts;
import static io.dragoman.interop.jms.JmsClient.ACTIVEMQ_6;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.dragoman.interop.jms.Jms;
import io.dragoman.interop.support.Broker;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TransactionRolledBackException;
import jakarta.jms.XASession;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import javax.transaction.xa.XAResource;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.ActiveMQXAConnectionFactory;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.XATransactionId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Clients with a {@code failover:} URL, while the broker is killed under them. */
class FailoverTest {
    @RegisterExtension
    static final Broker BROKER = new Broker().withoutLeakDetection();

    @RegisterExtension
    final Jms jms = new Jms(BROKER);

    private final String name = jms.name();
    private final ActiveMQQueue queue = new ActiveMQQueue(name);

    @Test
    void sendersThatAreCutOffStoreEachMessageOnce() throws Exception {
        List<FutureTask<Integer>> senders = new ArrayList<>();
        AtomicInteger sent = new AtomicInteger();
        AtomicBoolean restarted = new AtomicBoolean();
        for (int i = 0; i < 4; i++) {
            Session session = Jms.session(connect(), Session.AUTO_ACKNOWLEDGE);
            MessageProducer producer = session.createProducer(session.createQueue(name + "." + i));
            senders.add(new FutureTask<>(() -> {
                int count = 0;
                while (!restarted.get()) {
                    producer.send(session.createTextMessage(Integer.toString(count++)));
                    sent.incrementAndGet();
                }
                return count;
            }));
        }
        senders.forEach(sender -> new Thread(sender).start());
        try {
            await().until(() -> sent.get() > 50);
            BROKER.killAndRestart();
        } finally {
            restarted.set(true);
        }
        for (int i = 0; i < senders.size(); i++) {
            String[] expected = numbers(senders.get(i).get());
            assertThat(jms.drain(ACTIVEMQ_6, name + "." + i)).containsExactly(expected);
        }
    }

    @Test
    void aRepeatedSendIsStoredOnceEvenAfterACrash() throws JMSException {
        ActiveMQQueue both = new ActiveMQQueue(name + ".a," + name + ".b");
        try (Wire before = new Wire(BROKER).logInFailingOver(name)) {
            before.request(before.producer());
            before.request(before.text(queue, 1, "one"));
            before.request(before.text(both, 2, "two"));
            BROKER.killAndRestart();
        }
        try (Wire after = new Wire(BROKER).logInFailingOver(name)) {
            after.request(after.producer());
            after.request(after.text(queue, 1, "one"));
            after.request(after.text(both, 2, "two"));
            after.request(after.text(queue, 3, "three"));
        }
        assertThat(jms.drain(ACTIVEMQ_6, name)).containsExactly("one", "three");
        assertThat(jms.drain(ACTIVEMQ_6, name + ".a")).containsExactly("two");
        assertThat(jms.drain(ACTIVEMQ_6, name + ".b")).containsExactly("two");
    }

    @Test
    void aClientReplacesItsOwnDeadConnection() {
        try (Wire dead = new Wire(BROKER).logInFailingOver(name);
                Wire fresh = new Wire(BROKER).logInFailingOver(name)) {
            fresh.request(fresh.text(queue, 1, "served"));
            assertThat(dead.awaitClose()).isEmpty();
        }
    }

    @Test
    void consumersTransactionsAndTemporaryQueuesCarryOn() throws Exception {
        Connection connection = connect();
        List<JMSException> alarms = new CopyOnWriteArrayList<>();
        connection.setExceptionListener(alarms::add);
        Session session = Jms.session(connection, Session.AUTO_ACKNOWLEDGE);
        TemporaryQueue temporary = session.createTemporaryQueue();
        MessageConsumer replies = session.createConsumer(temporary);
        MessageConsumer subscriber = session.createDurableSubscriber(session.createTopic(name), "sub");
        send(session, session.createTopic(name), "prefetched");

        Session sending = Jms.session(connection, Session.SESSION_TRANSACTED);
        MessageProducer producer = sending.createProducer(session.createQueue(name + ".out"));
        producer.send(sending.createTextMessage("before"));

        Session receiving = Jms.session(connection, Session.SESSION_TRANSACTED);
        MessageConsumer jobs = receiving.createConsumer(queue);
        send(session, queue, "job");
        next(jobs);

        XASession branch = jms.start(new ActiveMQXAConnectionFactory(url()).createXAConnection())
                .createXASession();
        XATransactionId xid = new XATransactionId();
        xid.setGlobalTransactionId(new byte[] {1});
        xid.setBranchQualifier(new byte[] {2});
        branch.getXAResource().start(xid, XAResource.TMNOFLAGS);
        send(branch, session.createQueue(name + ".xa"), "prepared");
        branch.getXAResource().end(xid, XAResource.TMSUCCESS);
        branch.getXAResource().prepare(xid);

        BROKER.killAndRestart();

        send(session, temporary, "reply");
        assertThat(texts(replies, 1)).containsExactly("reply");
        assertThat(Jms.text(next(subscriber))).isEqualTo("prefetched");

        producer.send(sending.createTextMessage("after"));
        sending.commit();
        assertThat(jms.drain(ACTIVEMQ_6, name + ".out")).containsExactly("before", "after");

        assertThatThrownBy(receiving::commit).isInstanceOf(TransactionRolledBackException.class);
        assertThat(Jms.text(next(jobs))).isEqualTo("job");
        receiving.commit();
        jms.awaitQueue(name, "depth", 0);

        branch.getXAResource().commit(xid, false);
        assertThat(jms.drain(ACTIVEMQ_6, name + ".xa")).containsExactly("prepared");
        assertThat(alarms).isEmpty();
    }

    private Connection connect() throws JMSException {
        return jms.connect(new ActiveMQConnectionFactory(url() + "&jms.clientID=" + UUID.randomUUID()));
    }

    private static String url() {
        return "failover:(tcp://" + Broker.HOST + ":" + BROKER.port() + ")?maxReconnectDelay=100"
                + "&jms.redeliveryPolicy.initialRedeliveryDelay=0";
    }
}

package io.dragoman.interop.openwire;

import static io.dragoman.interop.jms.Jms.next;
import static io.dragoman.interop.jms.Jms.send;
import static io.dragoman.interop.jms.Jms.texts;
import static io.dragoman.interop.jms.JmsClient.ACTIVEMQ_6;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.dragoman.interop.jms.Jms;
import io.dragoman.interop.support.Broker;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.XAConnection;
import jakarta.jms.XASession;
import java.util.List;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.ActiveMQXAConnectionFactory;
import org.apache.activemq.ScheduledMessage;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.XATransactionId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** XA, driven as a transaction manager does. */
class XaTest {
    @RegisterExtension
    static final Broker BROKER = new Broker();

    @RegisterExtension
    final Jms jms = new Jms(BROKER);

    private final String name = jms.name();
    private final ActiveMQQueue in = new ActiveMQQueue(name + ".in");
    private final ActiveMQQueue out = new ActiveMQQueue(name + ".out");
    private final Xid xid = xid("first");

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBranchCommitsInOnePhaseOrTwo(boolean onePhase) throws Exception {
        XASession session = connect().createXASession();
        XAResource resource = session.getXAResource();
        work(session, xid, "job");
        if (!onePhase) {
            assertThat(resource.prepare(xid)).isEqualTo(XAResource.XA_OK);
            assertThat(jms.drain(ACTIVEMQ_6, out.getQueueName())).isEmpty();
        }
        resource.commit(xid, onePhase);
        assertThat(jms.drain(ACTIVEMQ_6, out.getQueueName())).containsExactly("job done");
        jms.awaitQueue(in.getQueueName(), "depth", 0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRollbackRedeliversOnceWhetherOrNotItWasPrepared(boolean prepared) throws Exception {
        XASession session = connect().createXASession();
        XAResource resource = session.getXAResource();
        MessageConsumer consumer = work(session, xid, "job");
        if (prepared) {
            resource.prepare(xid);
        }
        resource.rollback(xid);

        send(jms.session(ACTIVEMQ_6), in, "marker");
        Xid second = xid("second");
        resource.start(second, XAResource.TMNOFLAGS);
        assertThat(texts(consumer, 2)).containsExactly("job#2", "marker");
        resource.end(second, XAResource.TMSUCCESS);
        resource.commit(second, true);
        jms.awaitQueue(in.getQueueName(), "depth", 0);
        assertThat(jms.drain(ACTIVEMQ_6, out.getQueueName())).isEmpty();
    }

    @Test
    void anotherConnectionJoinsAndEndsABranchWhoseConsumerHasClosed() throws Exception {
        XASession first = connect().createXASession();
        XASession second = connect().createXASession();
        XAResource resource = second.getXAResource();
        assertThat(resource.isSameRM(first.getXAResource())).isTrue();
        work(first, xid, "job").close();
        resource.start(xid, XAResource.TMJOIN);
        send(second, out, "joined");
        resource.end(xid, XAResource.TMSUCCESS);
        resource.prepare(xid);
        resource.commit(xid, false);
        assertThat(jms.drain(ACTIVEMQ_6, out.getQueueName())).containsExactly("job done", "joined");
        assertThat(jms.drain(ACTIVEMQ_6, in.getQueueName())).isEmpty();
    }

    @Test
    void aSuspendedBranchGoesOn() throws Exception {
        XASession session = connect().createXASession();
        XAResource resource = session.getXAResource();
        send(jms.session(ACTIVEMQ_6), in, "a", "b");
        MessageConsumer consumer = session.createConsumer(in);
        resource.start(xid, XAResource.TMNOFLAGS);
        next(consumer);
        resource.end(xid, XAResource.TMSUSPEND);
        resource.start(xid, XAResource.TMRESUME);
        next(consumer);
        resource.end(xid, XAResource.TMSUCCESS);
        resource.commit(xid, true);
        jms.awaitQueue(in.getQueueName(), "depth", 0);
    }

    @Test
    void aBranchThatWasNotPreparedGoesWithItsConnection() throws Exception {
        XAConnection connection = connect();
        work(connection.createXASession(), xid, "job");
        connection.close();
        XAResource resource = connect().createXASession().getXAResource();
        assertThatThrownBy(() -> resource.prepare(xid))
                .isInstanceOfSatisfying(
                        XAException.class, e -> assertThat(e.errorCode).isEqualTo(XAException.XA_RBROLLBACK));
        assertThatThrownBy(() -> resource.commit(xid("unknown"), false))
                .isInstanceOfSatisfying(
                        XAException.class, e -> assertThat(e.errorCode).isEqualTo(XAException.XAER_NOTA));
        assertThat(jms.drain(ACTIVEMQ_6, in.getQueueName())).containsExactly("job#2");
    }

    @Test
    void aBranchWithARefusedSendCannotBePrepared() throws Exception {
        XASession session = connect().createXASession();
        XAResource resource = session.getXAResource();
        resource.start(xid, XAResource.TMNOFLAGS);
        send(session, out, "dropped");
        Jms.sendWith(session, out, "refused", ScheduledMessage.AMQ_SCHEDULED_REPEAT, 2);
        assertThatThrownBy(() -> resource.end(xid, XAResource.TMSUCCESS))
                .isInstanceOfSatisfying(
                        XAException.class, e -> assertThat(e.errorCode).isEqualTo(XAException.XA_RBROLLBACK));
        resource.rollback(xid);
        assertThat(jms.drain(ACTIVEMQ_6, out.getQueueName())).isEmpty();
    }

    @Test
    void preparedBranchesSurviveACrashAndAreListed() throws Exception {
        Xid undone = xid("undone");
        XAConnection lost = factory().createXAConnection();
        lost.start();
        for (Xid each : List.of(xid, undone)) {
            XASession session = lost.createXASession();
            work(session, each, each == xid ? "kept" : "undone").close();
            session.getXAResource().prepare(each);
        }
        BROKER.killAndRestart();
        await().until(((ActiveMQConnection) lost)::isTransportFailed);

        XAResource resource = connect().createXASession().getXAResource();
        assertThat(resource.recover(XAResource.TMSTARTRSCAN)).containsExactlyInAnyOrder(xid, undone);
        assertThat(jms.drain(ACTIVEMQ_6, in.getQueueName())).isEmpty();
        assertThat(jms.drain(ACTIVEMQ_6, out.getQueueName())).isEmpty();

        resource.commit(xid, false);
        resource.rollback(undone);
        assertThat(resource.recover(XAResource.TMSTARTRSCAN)).isEmpty();
        assertThat(jms.drain(ACTIVEMQ_6, in.getQueueName())).containsExactly("undone#2");
        assertThat(jms.drain(ACTIVEMQ_6, out.getQueueName())).containsExactly("kept done");
    }

    /** Takes a job and sends its result in a branch, and ends the work. */
    private MessageConsumer work(XASession session, Xid branch, String job) throws Exception {
        try (Connection other = jms.connect(ACTIVEMQ_6)) {
            send(Jms.session(other, Session.AUTO_ACKNOWLEDGE), in, job);
        }
        session.getXAResource().start(branch, XAResource.TMNOFLAGS);
        MessageConsumer consumer = session.createConsumer(in);
        send(session, out, Jms.text(next(consumer)) + " done");
        session.getXAResource().end(branch, XAResource.TMSUCCESS);
        return consumer;
    }

    private XAConnection connect() throws JMSException {
        return jms.start(factory().createXAConnection());
    }

    private static ActiveMQXAConnectionFactory factory() {
        return new ActiveMQXAConnectionFactory(
                "tcp://" + Broker.HOST + ":" + BROKER.port() + "?jms.redeliveryPolicy.initialRedeliveryDelay=0");
    }

    private Xid xid(String qualifier) {
        XATransactionId id = new XATransactionId();
        id.setFormatId(131_077);
        id.setGlobalTransactionId(name.getBytes(UTF_8));
        id.setBranchQualifier(qualifier.getBytes(UTF_8));
        return id;
    }
}

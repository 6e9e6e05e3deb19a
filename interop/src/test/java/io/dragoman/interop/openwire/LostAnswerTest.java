package io.dragoman.interop.openwire;

import static io.dragoman.interop.jms.Jms.send;
import static io.dragoman.interop.jms.Jms.texts;
import static io.dragoman.interop.jms.JmsClient.ACTIVEMQ_6;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.interop.jms.Jms;
import io.dragoman.interop.support.Broker;
import jakarta.jms.Connection;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.XAConnection;
import jakarta.jms.XASession;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.apache.activemq.ActiveMQXAConnectionFactory;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.XATransactionId;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A {@code failover:} client that misses an answer about an XA branch replays the whole branch. */
class LostAnswerTest {
    @RegisterExtension
    static final Broker BROKER = new Broker().withoutLeakDetection();

    @RegisterExtension
    final Jms jms = new Jms(BROKER);

    private final String name = jms.name();
    private final ActiveMQQueue in = new ActiveMQQueue(name + ".in");
    private final ActiveMQQueue out = new ActiveMQQueue(name + ".out");
    private final XATransactionId xid = new XATransactionId();

    @BeforeEach
    void nameTheBranch() {
        xid.setGlobalTransactionId(name.getBytes(UTF_8));
        xid.setBranchQualifier(new byte[] {1});
    }

    @Test
    void aBranchWhoseAcknowledgementWasLostInACrashCannotCommitItsSends() throws Exception {
        try (Relay relay = new Relay(BROKER);
                XAConnection connection = new ActiveMQXAConnectionFactory(url(relay)).createXAConnection()) {
            connection.start();
            XASession session = connection.createXASession();
            work(session, session.createConsumer(in), "job");
            BROKER.killAndRestart();
            assertThatThrownBy(() -> session.getXAResource().prepare(xid))
                    .isInstanceOfSatisfying(
                            XAException.class, e -> assertThat(e.errorCode).isEqualTo(XAException.XA_RBROLLBACK));
        }
        assertThat(jms.drain(ACTIVEMQ_6, out.getQueueName())).isEmpty();
        assertThat(jms.drain(ACTIVEMQ_6, in.getQueueName()))
                .singleElement()
                .asString()
                .startsWith("job");
    }

    @ParameterizedTest
    @CsvSource({"commit, false", "commit, true", "prepare, false", "prepare, true"})
    void theBranchTakesEffectOnceAndItsIdCanBeUsedAgain(String unanswered, boolean crash) throws Exception {
        Runnable mishap = crash ? BROKER::killAndRestart : () -> {};
        try (Relay relay = new Relay(BROKER);
                XAConnection connection = new ActiveMQXAConnectionFactory(url(relay)).createXAConnection()) {
            connection.start();
            XASession session = connection.createXASession();
            XAResource resource = session.getXAResource();
            MessageConsumer jobs = session.createConsumer(in);

            work(session, jobs, "first");
            if (unanswered.equals("prepare")) {
                relay.loseNextAnswer(mishap);
            }
            assertThat(resource.prepare(xid)).isEqualTo(XAResource.XA_OK);
            if (unanswered.equals("commit")) {
                relay.loseNextAnswer(mishap);
            }
            resource.commit(xid, false);
            assertThat(relay.hasLostIt()).isTrue();
            assertThat(resource.recover(XAResource.TMSTARTRSCAN)).isEmpty();

            work(session, jobs, "second");
            resource.prepare(xid);
            resource.commit(xid, false);
        }
        assertThat(jms.drain(ACTIVEMQ_6, out.getQueueName())).containsExactly("first done", "second done");
        assertThat(jms.drain(ACTIVEMQ_6, in.getQueueName())).isEmpty();
    }

    private void work(XASession session, MessageConsumer jobs, String job) throws Exception {
        try (Connection sender = jms.connect(ACTIVEMQ_6)) {
            send(Jms.session(sender, Session.AUTO_ACKNOWLEDGE), in, job);
        }
        session.getXAResource().start(xid, XAResource.TMNOFLAGS);
        assertThat(texts(jobs, 1)).containsExactly(job);
        send(session, out, job + " done");
        session.getXAResource().end(xid, XAResource.TMSUCCESS);
    }

    /** With no keep-alives and no advisories, all that the broker writes unasked is a job. */
    private static String url(Relay relay) {
        return "failover:(tcp://" + Broker.HOST + ":" + relay.port() + "?wireFormat.maxInactivityDuration=0)"
                + "?maxReconnectDelay=100&jms.watchTopicAdvisories=false";
    }
}

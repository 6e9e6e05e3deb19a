package io.dragoman.interop.amqp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.interop.support.Broker;
import jakarta.jms.Connection;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.extension.RegisterExtension;

class JmsTopicTest {
    @RegisterExtension
    static final Broker BROKER = new Broker();

    @RegisterExtension
    final Jms jms = new Jms(BROKER);

    private Session publisher;
    private Topic topic;
    private String name;

    @BeforeEach
    void connect(TestInfo test) throws JMSException {
        name = test.getTestMethod().orElseThrow().getName();
        publisher = jms.session();
        topic = publisher.createTopic(name);
    }

    @Test
    void everySpellingAndWildcardMeansTheSameTopic() throws JMSException {
        List<MessageConsumer> consumers = new ArrayList<>();
        for (String address : List.of("a.b", "topic://a.b", "/topic/a.b", "a.*", "topic://a.>")) {
            consumers.add(publisher.createConsumer(publisher.createTopic(address)));
        }
        Jms.send(publisher, publisher.createQueue("a.b"), "for the queue");
        Jms.send(publisher, publisher.createQueue("/topic/a.b"), "spelled");
        publisher.createProducer(null).send(publisher.createTopic("a.b"), publisher.createTextMessage("relayed"));

        for (MessageConsumer consumer : consumers) {
            assertThat(Jms.texts(consumer, 2)).containsExactly("spelled", "relayed");
        }
        assertThat(Jms.texts(publisher.createConsumer(publisher.createQueue("/queue/a.b")), 1))
                .containsExactly("for the queue");
    }

    @Test
    void noLocalLeavesOutAConnectionsOwnMessages() throws JMSException {
        Session own = jms.session();
        MessageConsumer consumer = own.createConsumer(topic, null, true);
        Jms.send(own, topic, "own");
        Jms.send(publisher, topic, "other");

        assertThat(Jms.texts(consumer, 1)).containsExactly("other");
    }

    @Test
    void aDurableSubscriptionCollectsUntilItIsUnsubscribed() throws JMSException {
        try (Connection first = jms.connect("jms.clientID=" + name)) {
            first.createSession().createDurableConsumer(topic, "sub");
        }
        Jms.send(publisher, topic, "while away");
        Session session = jms.session("jms.clientID=" + name);
        try (MessageConsumer consumer = session.createDurableConsumer(topic, "sub")) {
            assertThat(Jms.texts(consumer, 1)).containsExactly("while away");
        }

        Jms.send(publisher, topic, "dropped");
        session.unsubscribe("sub");
        assertThatThrownBy(() -> session.unsubscribe("sub")).isInstanceOf(InvalidDestinationException.class);
        MessageConsumer fresh = session.createDurableConsumer(topic, "sub");
        Jms.send(publisher, topic, "marker");
        assertThat(Jms.texts(fresh, 1)).containsExactly("marker");
    }

    @Test
    void aDurableSubscriptionWithAnotherSelectorStartsAfresh() throws JMSException {
        Session session = jms.session("jms.clientID=" + name);
        session.createDurableConsumer(topic, "sub").close();
        Jms.send(publisher, topic, "old");
        MessageConsumer changed = session.createDurableConsumer(topic, "sub", "JMSPriority = 4", false);
        Jms.send(publisher, topic, "new");

        assertThat(Jms.texts(changed, 1)).containsExactly("new");
    }

    @Test
    void theConsumersOfASharedSubscriptionCompeteAndItGoesWithTheLast() throws JMSException {
        MessageConsumer one = jms.session("jms.prefetchPolicy.all=0").createSharedConsumer(topic, name);
        MessageConsumer two = jms.session("jms.prefetchPolicy.all=0").createSharedConsumer(topic, name);
        Jms.send(publisher, topic, "a", "b", "left");
        assertThat(Jms.texts(one, 1)).containsExactly("a");
        assertThat(Jms.texts(two, 1)).containsExactly("b");

        one.close();
        two.close();
        MessageConsumer fresh = jms.session().createSharedConsumer(topic, name);
        Jms.send(publisher, topic, "marker");
        assertThat(Jms.texts(fresh, 1)).containsExactly("marker");
    }

    @Test
    void aSharedSubscriptionOfAClientIdIsThatClientsOwn() throws JMSException {
        Session named = jms.session("jms.clientID=" + name, "jms.prefetchPolicy.all=0");
        MessageConsumer one = named.createSharedDurableConsumer(topic, name);
        MessageConsumer two = named.createSharedDurableConsumer(topic, name);
        MessageConsumer global = jms.session().createSharedDurableConsumer(topic, name);
        Jms.send(publisher, topic, "a", "b");

        assertThat(Jms.texts(one, 1)).containsExactly("a");
        assertThat(Jms.texts(two, 1)).containsExactly("b");
        assertThat(Jms.texts(global, 2)).containsExactly("a", "b");
    }

    @Test
    void aSharedDurableSubscriptionCannotBeUnsubscribedOrChangedWhileInUse() throws JMSException {
        jms.session().createSharedDurableConsumer(topic, name).close();
        Jms.send(publisher, topic, "while away");
        MessageConsumer consumer = jms.session().createSharedDurableConsumer(topic, name);
        assertThat(Jms.texts(consumer, 1)).containsExactly("while away");

        assertThatThrownBy(() -> publisher.unsubscribe(name)).hasMessageContaining("amqp:resource-locked");
        assertThatThrownBy(() -> jms.session().createSharedDurableConsumer(topic, name, "a = 1"))
                .hasMessageContaining("amqp:resource-locked");
        consumer.close();
        publisher.unsubscribe(name);
        assertThatThrownBy(() -> publisher.unsubscribe(name)).isInstanceOf(InvalidDestinationException.class);
    }
}

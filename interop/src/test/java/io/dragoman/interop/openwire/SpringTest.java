package io.dragoman.interop.openwire;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.jms.Jms;
import io.dragoman.interop.jms.JmsClient;
import io.dragoman.interop.support.Broker;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jms.connection.CachingConnectionFactory;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.jms.listener.DefaultMessageListenerContainer;
import org.springframework.jms.listener.SessionAwareMessageListener;

/** Spring opens and closes connections, sessions and consumers far more often than other applications do. */
class SpringTest {
    @RegisterExtension
    static final Broker BROKER = new Broker();

    @RegisterExtension
    final Jms jms = new Jms(BROKER);

    private final String name = jms.name();
    private final ActiveMQConnectionFactory factory = new ActiveMQConnectionFactory(
            "tcp://" + Broker.HOST + ":" + BROKER.port() + "?jms.redeliveryPolicy.initialRedeliveryDelay=0");
    private final CachingConnectionFactory cached = new CachingConnectionFactory(factory);
    private final DefaultMessageListenerContainer container = new DefaultMessageListenerContainer();

    @AfterEach
    void stop() {
        container.shutdown();
        cached.destroy();
    }

    @Test
    void aTemplateThatReconnectsForEachMessageSpoilsNoneOfThem() throws JMSException {
        JmsTemplate template = template(factory);
        for (String number : Jms.numbers(15)) {
            template.convertAndSend(name, number);
        }
        // Each receive is sent all the others as prefetch, more often than a message may fail.
        for (String number : Jms.numbers(15)) {
            Message message = template.receive(name);
            assertThat(Jms.text(message)).isEqualTo(number);
            assertThat(message.getJMSRedelivered()).isFalse();
        }
    }

    @Test
    void aTemplateGetsItsAnswerFromAContainer() throws JMSException {
        listen((request, session) -> Jms.send(session, request.getJMSReplyTo(), Jms.text(request) + " answered"));
        Message answer = template(cached).sendAndReceive(name, session -> session.createTextMessage("ping"));
        assertThat(Jms.text(answer)).isEqualTo("ping answered");
    }

    @ParameterizedTest
    @ValueSource(ints = {DefaultMessageListenerContainer.CACHE_NONE, DefaultMessageListenerContainer.CACHE_CONSUMER})
    void aTransactedContainerHandlesEachJobOnceDespiteFailures(int cacheLevel) throws JMSException {
        JmsTemplate template = template(cached);
        for (String number : Jms.numbers(20)) {
            template.convertAndSend(name, number);
        }
        container.setCacheLevel(cacheLevel);
        container.setSessionTransacted(true);
        container.setConcurrentConsumers(3);
        container.setErrorHandler(expected -> {});
        listen((job, session) -> {
            Jms.send(session, session.createQueue(name + ".done"), Jms.text(job));
            if (Jms.text(job).endsWith("3") && !job.getJMSRedelivered()) {
                throw new IllegalArgumentException("fails the first time");
            }
        });
        jms.awaitQueue(name, "depth", 0);
        assertThat(jms.drain(JmsClient.ACTIVEMQ_6, name + ".done")).containsExactlyInAnyOrder(Jms.numbers(20));
    }

    private void listen(SessionAwareMessageListener<Message> listener) {
        container.setConnectionFactory(factory);
        container.setDestinationName(name);
        container.setReceiveTimeout(100);
        container.setMessageListener(listener);
        container.afterPropertiesSet();
        container.start();
    }

    private static JmsTemplate template(ConnectionFactory connections) {
        JmsTemplate template = new JmsTemplate(connections);
        template.setReceiveTimeout(Jms.PATIENCE_MILLIS);
        return template;
    }
}

package io.dragoman.interop.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import java.util.UUID;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.apache.qpid.protonj2.client.Message;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SelectByIdTest {
    private static final List<Object> IDS = List.of(
            "ID:usual",
            "plain",
            "ID:AMQP_ULONG:8",
            UnsignedLong.valueOf(7),
            UUID.fromString("123e4567-e89b-12d3-a456-426614174000"),
            new Binary(new byte[] {0, (byte) 0xff}));

    @RegisterExtension
    final Broker broker = new Broker();

    @Test
    void aJmsUserCanSelectByTheIdsThatJmsShows() throws Exception {
        try (Application sender = new Application(broker)) {
            for (Object id : IDS) {
                sender.send(
                        "queue://ids",
                        Message.create(id.toString()).messageId(id).correlationId(id));
            }
        }

        try (JMSContext jms = new JmsConnectionFactory("amqp://" + Broker.HOST + ":" + broker.port()).createContext()) {
            Queue queue = jms.createQueue("ids");
            List<String> selectors = selectorsForEach(jms.createBrowser(queue));

            // From the back, so that each consumer has others to pass over.
            for (int i = IDS.size() - 1; i >= 0; i--) {
                try (JMSConsumer consumer = jms.createConsumer(queue, selectors.get(i))) {
                    assertThat(consumer.receiveBody(String.class, 30_000))
                            .as(selectors.get(i))
                            .isEqualTo(IDS.get(i).toString());
                }
            }
        }
    }

    private static List<String> selectorsForEach(QueueBrowser browser) throws Exception {
        List<String> selectors = new ArrayList<>();
        try (browser) {
            for (Enumeration<?> messages = browser.getEnumeration(); messages.hasMoreElements(); ) {
                var message = (jakarta.jms.Message) messages.nextElement();
                selectors.add("JMSMessageID = '%s' AND JMSCorrelationID = '%s'"
                        .formatted(message.getJMSMessageID(), message.getJMSCorrelationID()));
            }
        }
        return selectors;
    }
}

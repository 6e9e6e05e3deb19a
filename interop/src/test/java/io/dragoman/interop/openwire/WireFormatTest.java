package io.dragoman.interop.openwire;

import static io.dragoman.interop.jms.Jms.next;
import static io.dragoman.interop.jms.Jms.send;
import static io.dragoman.interop.jms.Jms.text;
import static io.dragoman.interop.jms.Jms.texts;
import static io.dragoman.interop.jms.JmsClient.ACTIVEMQ_6;
import static io.dragoman.interop.jms.JmsClient.QPID;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.jms.Jms;
import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Checkout;
import io.dragoman.interop.support.Program;
import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.jms.StreamMessage;
import jakarta.jms.Topic;
import java.io.File;
import java.io.Serializable;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.activemq.ActiveMQSession;
import org.apache.activemq.BlobMessage;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ActiveMQQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Versions, encodings and what only OpenWire can carry. */
class WireFormatTest {
    @RegisterExtension
    static final Broker BROKER = new Broker();

    @RegisterExtension
    final Jms jms = new Jms(BROKER);

    private final ActiveMQQueue queue = new ActiveMQQueue(jms.name());

    static Stream<String> formats() {
        Stream<String> versions = IntStream.rangeClosed(1, 12)
                .boxed()
                .flatMap(version -> Stream.of(true, false)
                        .map(tight -> "wireFormat.version=" + version + "&wireFormat.tightEncodingEnabled=" + tight));
        return Stream.concat(
                versions,
                Stream.of(
                        "wireFormat.cacheEnabled=false",
                        "wireFormat.cacheEnabled=false&wireFormat.tightEncodingEnabled=false",
                        "wireFormat.cacheSize=16",
                        "wireFormat.sizePrefixDisabled=true",
                        "wireFormat.maxInactivityDuration=0"));
    }

    @ParameterizedTest
    @MethodSource("formats")
    void everyFormatTalksWithTheDefaultOne(String format) throws JMSException {
        Session special = Jms.session(jms.connect(ACTIVEMQ_6, format), Session.SESSION_TRANSACTED);
        Session usual = jms.session(ACTIVEMQ_6);
        Message request = special.createTextMessage("ping");
        request.setJMSReplyTo(special.createTemporaryQueue());
        request.setLongProperty("n", 7);
        send(special, queue, request);
        special.commit();

        Message received = next(usual.createConsumer(queue));
        assertThat(received.getJMSMessageID()).isEqualTo(request.getJMSMessageID());
        assertThat(received.getObjectProperty("n")).isEqualTo(7L);
        send(usual, received.getJMSReplyTo(), "pong");

        MessageConsumer replies = special.createConsumer(request.getJMSReplyTo());
        assertThat(texts(replies, 1)).containsExactly("pong");
        special.rollback();
        assertThat(texts(replies, 1)).containsExactly("pong#2");
        special.commit();
    }

    @Test
    void theCacheTurnsOver() throws JMSException {
        Session session = jms.session(ACTIVEMQ_6, "wireFormat.cacheSize=128");
        MessageConsumer consumer = session.createConsumer(session.createTopic(jms.name() + ".*"));
        MessageProducer producer = session.createProducer(null);
        for (int i = 0; i < 400; i++) {
            Topic topic = session.createTopic(jms.name() + "." + i % 150);
            producer.send(topic, session.createMessage(), DeliveryMode.NON_PERSISTENT, 4, 0);
            assertThat(next(consumer).getJMSDestination()).isEqualTo(topic);
        }
    }

    @Test
    void compressedMessagesReachBothProtocols() throws JMSException {
        Session session = jms.session(ACTIVEMQ_6, "jms.useCompression=true");
        Topic topic = session.createTopic(jms.name());
        Session amqp = jms.session(QPID);
        List<MessageConsumer> consumers =
                List.of(session.createConsumer(topic), amqp.createConsumer(amqp.createTopic(jms.name())));
        String words = "again and ".repeat(2000);
        BytesMessage bytes = session.createBytesMessage();
        bytes.writeBytes(new byte[] {0, -1});
        MapMessage map = session.createMapMessage();
        map.setString("words", words);
        StreamMessage stream = session.createStreamMessage();
        stream.writeString(words);
        for (Message message : List.of(session.createTextMessage(words), bytes, map, stream)) {
            send(session, topic, message);
        }
        for (MessageConsumer consumer : consumers) {
            assertThat(text(next(consumer))).isEqualTo(words);
            byte[] room = new byte[8];
            assertThat(((BytesMessage) next(consumer)).readBytes(room)).isEqualTo(2);
            assertThat(room).startsWith(0, -1);
            assertThat(((MapMessage) next(consumer)).getString("words")).isEqualTo(words);
            assertThat(((StreamMessage) next(consumer)).readString()).isEqualTo(words);
        }
    }

    /** The broker has no such class, and so could not pass this on if it tried to read it. */
    record Order(int number) implements Serializable {}

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anObjectTravelsAsOpaqueBytes(boolean compressed) throws JMSException {
        Session session = jms.session(ACTIVEMQ_6, "jms.trustAllPackages=true", "jms.useCompression=" + compressed);
        Topic topic = session.createTopic(jms.name());
        MessageConsumer same = session.createConsumer(topic);
        Session amqp = jms.session(QPID);
        MessageConsumer other = amqp.createConsumer(amqp.createTopic(jms.name()));
        send(session, topic, session.createObjectMessage(new Order(17)));
        assertThat(((ObjectMessage) next(same)).getObject()).isEqualTo(new Order(17));
        assertThat(next(other).getBody(byte[].class)).startsWith(0xAC, 0xED);
    }

    @Test
    void whatOtherProtocolsLackIsKept() throws Exception {
        ActiveMQSession session = (ActiveMQSession) jms.session(ACTIVEMQ_6);
        MapMessage map = session.createMapMessage();
        map.setChar("letter", 'x');
        map.setObject("nested", Map.of("list", List.of(1, 2L)));
        map.setJMSReplyTo(new ActiveMQQueue("a,topic://b"));
        map.setStringProperty("JMSXUserID", "someone");
        URL place = Path.of("/nowhere").toUri().toURL();
        for (Message message : List.of(
                map, session.createTextMessage(null), session.createMessage(), session.createBlobMessage(place))) {
            send(session, queue, message);
        }

        MessageConsumer consumer = session.createConsumer(queue);
        MapMessage received = (MapMessage) next(consumer);
        assertThat(received.getObject("letter")).isEqualTo('x');
        assertThat(received.getObject("nested")).isEqualTo(Map.of("list", List.of(1, 2L)));
        assertThat(received.getJMSReplyTo()).isEqualTo(map.getJMSReplyTo());
        assertThat(received.getStringProperty("JMSXUserID")).isEqualTo(map.getStringProperty("JMSXUserID"));
        assertThat(text(next(consumer))).isNull();
        assertThat(next(consumer)).isExactlyInstanceOf(ActiveMQMessage.class);
        assertThat(((BlobMessage) next(consumer)).getURL()).isEqualTo(place);
    }

    @Test
    void charactersBeyondTheBasicPlaneSurviveInPropertiesAndMaps() throws JMSException {
        Session amqp = jms.session(QPID);
        MapMessage sent = amqp.createMapMessage();
        sent.setString("sign", "🌡");
        sent.setStringProperty("sign", "🌡");
        send(amqp, amqp.createQueue(jms.name()), sent);
        MapMessage received = (MapMessage) next(jms.session(ACTIVEMQ_6).createConsumer(queue));
        assertThat(List.of(received.getString("sign"), received.getStringProperty("sign")))
                .containsOnly("🌡");
    }

    @Test
    void aNameThatTheClientWouldSplitIsEscaped() throws JMSException {
        Session session = jms.session(ACTIVEMQ_6);
        MessageConsumer consumer = session.createConsumer(session.createTopic(jms.name() + ".>"));
        Session amqp = jms.session(QPID);
        Topic odd = amqp.createTopic(jms.name() + ".a,b?%zz ");
        send(amqp, odd, "there");
        Topic shown = (Topic) next(consumer).getJMSDestination();
        assertThat(shown.getTopicName()).isEqualTo(jms.name() + ".a%2Cb%3F%zz%20");

        MessageConsumer back = amqp.createConsumer(odd);
        send(session, shown, "back");
        assertThat(texts(back, 1)).containsExactly("back");
    }

    @Test
    void whatCannotBeCarriedIsDeadLetteredAndBlocksNothing() throws JMSException {
        Session amqp = jms.session(QPID);
        Queue same = amqp.createQueue(jms.name());
        Message longId = amqp.createTextMessage("long id");
        longId.setJMSCorrelationID("x".repeat(40_000));
        send(amqp, same, longId);
        send(amqp, same, "large".repeat(4000), "fits");

        Session session = jms.session(ACTIVEMQ_6, "wireFormat.maxFrameSize=10000", "jms.prefetchPolicy.all=0");
        assertThat(texts(session.createConsumer(queue), 1)).containsExactly("fits");
        MessageConsumer dead = amqp.createConsumer(amqp.createQueue("DLQ"));
        assertThat(next(dead).getStringProperty("dragoman_reason")).contains("correlation id");
        assertThat(next(dead).getStringProperty("dragoman_reason")).contains("maxFrameSize");
    }

    @Test
    void aJavaxClientGetsItsOwnKindsOfException() throws Exception {
        List<String> classPath = new ArrayList<>(List.of(Checkout.file("interop/target/activemq-5-javax") + "/*"));
        for (Class<?> shared : List.of(org.slf4j.Logger.class, org.fusesource.hawtbuf.Buffer.class)) {
            classPath.add(Path.of(shared.getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toString());
        }
        String printed = Program.run(
                        Path.of(System.getProperty("java.home"), "bin", "java"),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        String.join(File.pathSeparator, classPath),
                        Checkout.file("interop/src/test/resources/openwire/JavaxClient.java"),
                        "tcp://" + Broker.HOST + ":" + BROKER.port(),
                        jms.name())
                .succeeded();
        assertThat(printed.lines())
                .containsExactly(
                        "hello", "javax.jms.InvalidClientIDException", "javax.jms.InvalidDestinationException");
    }
}

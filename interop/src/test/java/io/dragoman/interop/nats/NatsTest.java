package io.dragoman.interop.nats;

import static io.dragoman.interop.nats.Clients.PATIENCE;
import static io.dragoman.interop.nats.Clients.next;
import static io.dragoman.interop.nats.Clients.publish;
import static io.dragoman.interop.nats.Clients.subscribe;
import static io.dragoman.interop.nats.Clients.texts;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.OptionalPlugins;
import io.nats.client.Connection;
import io.nats.client.Message;
import io.nats.client.Options;
import io.nats.client.Subscription;
import io.nats.client.impl.Headers;
import jakarta.jms.BytesMessage;
import jakarta.jms.Session;
import jakarta.jms.TemporaryQueue;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class NatsTest {
    @RegisterExtension
    static final Broker BROKER = OptionalPlugins.broker("""
            [[policy]]
            match = "queue://small"
            max_messages = 1
            when_full = "reject"
            """);

    @RegisterExtension
    final Clients clients = new Clients();

    @Test
    void wildcardsMatchAsInNats() throws Exception {
        Connection client = connect(Options.Builder::verbose);
        Subscription oneToken = subscribe(client, "w.*", null);
        Subscription rest = subscribe(client, "w.>", null);
        for (String subject : List.of("w", "w.a.b", "w.a")) {
            publish(client, subject, subject);
        }

        assertThat(next(oneToken).getSubject()).isEqualTo("w.a");
        assertThat(texts(rest, 2)).containsExactly("w.a.b", "w.a");
    }

    @Test
    void eachQueueGroupGetsEachMessageOnce() throws Exception {
        List<Queue<String>> members = Stream.<Queue<String>>generate(ConcurrentLinkedQueue::new)
                .limit(2)
                .toList();
        for (Queue<String> member : members) {
            Connection client = connect();
            client.createDispatcher(message -> member.add(new String(message.getData(), UTF_8)))
                    .subscribe("jobs", "workers");
            client.flush(PATIENCE);
        }
        Subscription otherGroup = subscribe(connect(), "jobs", "auditors");
        publish(connect(), "jobs", numbers(100));

        assertThat(texts(otherGroup, 100)).containsExactly(numbers(100));
        await().atMost(PATIENCE)
                .until(() -> members.get(0).size() + members.get(1).size() >= 100);
        assertThat(members).allMatch(member -> member.size() >= 25);
        assertThat(members.stream().flatMap(Queue::stream)).containsExactlyInAnyOrder(numbers(100));
    }

    @Test
    void aSubscriptionThatEndsByItselfTakesNoMoreFromAQueue() throws Exception {
        Connection client = connect();
        Subscription limited = client.subscribe("$queue.limited").unsubscribe(2);
        publish(client, "$queue.limited", numbers(5));

        assertThat(texts(limited, 2)).containsExactly("0", "1");
        assertThat(texts(subscribe(client, "$queue.limited", null), 3)).containsExactly("2", "3", "4");
    }

    @Test
    void drainingDeliversAllThatWasPublishedBefore() throws Exception {
        Connection client = connect();
        Queue<Message> arrived = new ConcurrentLinkedQueue<>();
        var dispatcher = client.createDispatcher(arrived::add).subscribe("drained");
        for (int i = 0; i < 3000; i++) {
            client.publish("drained", null);
        }

        assertThat(dispatcher.drain(PATIENCE).get()).isTrue();
        assertThat(arrived).hasSize(3000);
    }

    @Test
    void withoutEchoOnlyOthersMessagesArriveEvenUnderTheSameName() throws Exception {
        Connection client = connect(options -> options.noEcho().connectionName("twin"));
        Subscription subscription = subscribe(client, "echo", null);
        publish(client, "echo", "own");
        publish(connect(options -> options.connectionName("twin")), "echo", "other");

        assertThat(texts(subscription, 1)).containsExactly("other");
    }

    @Test
    void aRequestIsAnsweredWithItsHeadersOrToldThatNobodyWould() throws Exception {
        Connection requester = connect(Options.Builder::reportNoResponders);
        assertThatThrownBy(() -> requester.request("service", null).get(PATIENCE.toSeconds(), SECONDS))
                .hasMessageContaining("503");

        respondTo("service");
        Headers headers = new Headers().add("k", "1", "2").add("content-type", "text/plain");
        Message reply = requester.request("service", headers, new byte[] {1}, PATIENCE);
        assertThat(reply.getHeaders()).isEqualTo(headers);
        assertThat(reply.getData()).containsExactly(1);
    }

    @Test
    void aServiceThatKnowsOnlyNatsAnswersAJmsRequesterWithItsCorrelationValue() throws Exception {
        Connection service = connect();
        service.createDispatcher(request -> service.publish(request.getReplyTo(), new byte[] {42}))
                .subscribe("$queue.asked");
        try (var jms = new ActiveMQConnectionFactory("tcp://" + Broker.HOST + ":" + BROKER.port()).createConnection()) {
            jms.start();
            Session session = jms.createSession();
            TemporaryQueue replies = session.createTemporaryQueue();
            var request = session.createTextMessage("Grüße");
            request.setJMSReplyTo(replies);
            request.setJMSCorrelationID("order 17 ü");
            session.createProducer(session.createQueue("asked")).send(request);

            BytesMessage reply = (BytesMessage) session.createConsumer(replies).receive(PATIENCE.toMillis());
            assertThat(reply.getJMSCorrelationID()).isEqualTo("order 17 ü");
            assertThat(reply.readByte()).isEqualTo((byte) 42);
        }
    }

    @Test
    void aMessageThatIsRefusedIsReportedAndCostsNothingElse() throws Exception {
        Connection client = connect();
        publish(client, "$queue.small", "fits", "too many");

        assertThat(clients.nextError())
                .startsWith("Refused Publish to \"$queue.small\"")
                .contains("full");
        assertThat(texts(subscribe(client, "$queue.small", null), 1)).containsExactly("fits");
    }

    @Test
    void aWebSocketReachesItByItsPathOnAListenerForAllProtocols() throws Exception {
        respondTo("over.websocket");
        Connection client = clients.connect("ws://" + Broker.HOST + ":" + BROKER.port() + "/nats", options -> options);

        assertThat(client.request("over.websocket", new byte[100_000], PATIENCE).getData())
                .hasSize(100_000);
    }

    private void respondTo(String subject) throws Exception {
        Connection service = connect();
        service.createDispatcher(
                        request -> service.publish(request.getReplyTo(), request.getHeaders(), request.getData()))
                .subscribe(subject);
        service.flush(PATIENCE);
    }

    private Connection connect() throws Exception {
        return connect(options -> options);
    }

    private Connection connect(UnaryOperator<Options.Builder> settings) throws Exception {
        return clients.connect("nats://" + Broker.HOST + ":" + BROKER.port(OptionalPlugins.NATS), settings);
    }

    private static String[] numbers(int count) {
        return IntStream.range(0, count).mapToObj(Integer::toString).toArray(String[]::new);
    }
}

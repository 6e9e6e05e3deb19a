package io.dragoman.interop.cluster;

import static io.dragoman.interop.cluster.Placement.nameIn;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.hivemq.client.mqtt.MqttGlobalPublishFilter;
import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.mqtt5.Mqtt5BlockingClient;
import com.hivemq.client.mqtt.mqtt5.Mqtt5Client;
import io.dragoman.interop.jms.Jms;
import io.dragoman.interop.store.Stomp;
import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Cluster;
import io.dragoman.interop.support.Program;
import io.dragoman.interop.support.RawSocket;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.junit.jupiter.api.Test;

/** {@code dragoman cluster import}, from a single broker's clients to the cluster's. */
class ImportTest {
    private static final List<String> QUEUES = List.of(nameIn(0, "jobs"), nameIn(1, "jobs"));
    private static final List<String> TREES = List.of(nameIn(0, "site"), nameIn(1, "site"));
    private static final String HELD = nameIn(1, "held");
    private static final String POISONED = nameIn(0, "poisoned");
    private static final String POLICIES = """
            [[policy]]
            match = "topic://%s"
            hold_until_subscribed = true
            [[policy]]
            match = "queue://%s"
            max_deliveries = 1
            """.formatted(HELD, POISONED);
    private static final List<String> JOBS =
            IntStream.range(0, 40).mapToObj(job -> job + ".".repeat(40_000)).toList();

    @Test
    void theClusterGoesOnWhereTheSingleBrokerStopped() throws Exception {
        // Each node has one partition, so the founder has to pass one on.
        try (Broker single = new Broker()
                        .withoutLeakDetection()
                        .config("[store]\nencryption_key = '" + "A".repeat(43) + "='\n" + POLICIES);
                Cluster cluster = new Cluster("a", "b")
                        .settings("partitions = 2\nreplicas = 1")
                        .config("[store]\nsegment_size = '1MB'\n" + POLICIES)) {
            fillQueues(single.start());
            fillTopics(single);
            single.stop();
            Map<Path, Integer> before = digest(single.data());

            Program.Result imported = importInto(cluster, "a", single);
            imported.succeeded();
            assertThat(imported.stderr()).contains("Imported.", "partitions: 2");
            assertThat(digest(single.data())).isEqualTo(before);

            cluster.start();
            cluster.node("a").awaitLog("The import is complete");
            assertThat(cluster.names())
                    .allSatisfy(
                            node -> assertThat(cluster.node(node).log()).containsPattern("Imported 2 of \\d+ files"));
            assertThat(cluster.node("a").data().resolve("cluster/import")).doesNotExist();
            checkQueues(cluster.node("b"));
            checkTopics(cluster.node("a"));
        }
    }

    @Test
    void whatCannotBeDividedIsRefusedAndNoNodeStartsWithoutIt() {
        try (Broker single = new Broker().withoutLeakDetection().start();
                Cluster cluster = new Cluster("a", "b").settings("replicas = 1")) {
            try (RawSocket device = single.socket()) {
                // A lasting session of the id "m7" publishes at QoS 2, and never says PUBREL.
                device.sendHex("10 0e 0004 4d515454 04 00 0000 0002 6d37  34 06 0001 74 0001 78");
                assertThat(device.read(8)).endsWith(0x50, 2, 0, 1);
            }
            single.stop();

            assertThat(importInto(cluster, "b", single).stderr()).contains("import on the node a and not on b");
            Program.Result refused = importInto(cluster, "a", single);
            assertThat(refused.exitCode()).isEqualTo(1);
            assertThat(refused.stderr()).contains("client \"m7\" connect and finish its exactly-once exchanges");

            assertThat(cluster.configured("a").launch().awaitExit()).isEqualTo(1);
            assertThat(cluster.node("a").log()).contains("holds an import that did not finish");
        }
    }

    private static void fillQueues(Broker broker) throws JMSException {
        try (Stomp client = new Stomp(broker.port())) {
            QUEUES.forEach(queue -> client.send(queue, JOBS.toArray(String[]::new)));
            client.send(POISONED, "poison");
        }
        try (Connection connection = connect(broker)) {
            Session session = connection.createSession(Session.CLIENT_ACKNOWLEDGE);
            Jms.next(session.createConsumer(session.createQueue(POISONED)));
        }
        await().until(() -> broker.http("GET", "/api/v1/queues/DLQ").statusCode() == 200);
        sendOnce(broker, "first");
    }

    private static void checkQueues(Broker node) throws JMSException {
        sendOnce(node, "repeat");
        for (String queue : QUEUES) {
            assertThat(drain(node, queue).equals(JOBS))
                    .as("%s has its jobs, in order", queue)
                    .isTrue();
        }
        assertThat(drain(node, "DLQ")).containsExactly("poison");
        assertThat(drain(node, nameIn(1, "once"))).containsExactly("first");
    }

    private static void fillTopics(Broker broker) throws Exception {
        try (Connection connection = connect(broker)) {
            subscribeToAll(connection);
        }
        try (Device member = new Device(broker, "member")) {
            member.subscribe("$share/team/+/reading");
        }
        try (Device reader = new Device(broker, "reader");
                Device writer = new Device(broker, "writer")) {
            TREES.forEach(tree -> reader.subscribe(tree + "/reading"));
            // It is sent this one, and does not acknowledge it.
            writer.publish(TREES.get(0) + "/reading", "under way", false);
            assertThat(reader.inbox.receive(30, SECONDS)).isPresent();
            reader.close();
            for (String tree : TREES) {
                writer.publish(tree + "/reading", "old " + tree, false);
                writer.publish(tree + "/state", "state " + tree, true);
            }
            writer.publish(HELD, "held", false);
        }
    }

    private static void checkTopics(Broker node) throws Exception {
        try (Device reader = new Device(node, "reader");
                Device member = new Device(node, "member");
                Device newcomer = new Device(node, "newcomer");
                Connection connection = connect(node)) {
            assertThat(List.of(reader.resumed, member.resumed, newcomer.resumed))
                    .containsExactly(true, true, false);
            TREES.forEach(tree -> newcomer.publish(tree + "/reading", "new " + tree, false));
            assertHasTheReadings(reader.take(5));
            assertHasTheReadings(member.take(5));
            MessageConsumer durable = subscribeToAll(connection);
            List<String> texts = new ArrayList<>();
            while (texts.size() < 5) {
                texts.add(Jms.next(durable).getBody(String.class));
            }
            assertHasTheReadings(texts);

            newcomer.subscribe("+/state");
            newcomer.subscribe(HELD);
            assertThat(newcomer.take(3))
                    .containsExactlyInAnyOrder("state " + TREES.get(0), "state " + TREES.get(1), "held");
        }
    }

    private static void assertHasTheReadings(List<String> texts) {
        assertThat(texts)
                .containsSubsequence("under way", "old " + TREES.get(0), "new " + TREES.get(0))
                .containsSubsequence("old " + TREES.get(1), "new " + TREES.get(1));
    }

    private static Program.Result importInto(Cluster cluster, String node, Broker single) {
        return Broker.command(
                "cluster",
                "import",
                "--from=" + single.data(),
                "--from-config=" + single.writeConfig(),
                "--config=" + cluster.configured(node).writeConfig(),
                "--data=" + cluster.node(node).data());
    }

    private static Connection connect(Broker broker) throws JMSException {
        Connection connection =
                new ActiveMQConnectionFactory("tcp://" + Broker.HOST + ":" + broker.port()).createConnection();
        connection.setClientID("office");
        connection.start();
        return connection;
    }

    private static MessageConsumer subscribeToAll(Connection connection) throws JMSException {
        Session session = connection.createSession();
        return session.createDurableSubscriber(session.createTopic("*.reading"), "all");
    }

    private static void sendOnce(Broker broker, String text) throws JMSException {
        try (Connection connection = connect(broker)) {
            Session session = connection.createSession();
            Jms.sendWith(session, session.createQueue(nameIn(1, "once")), text, "dragoman_dedup_id", "7");
        }
    }

    private static List<String> drain(Broker node, String queue) {
        try (Stomp client = new Stomp(node.port())) {
            return client.drain(queue);
        }
    }

    private static Map<Path, Integer> digest(Path folder) throws IOException {
        Map<Path, Integer> hashes = new TreeMap<>();
        try (Stream<Path> files = Files.list(folder.resolve("journal"))) {
            for (Path file : files.toList()) {
                hashes.put(file, Arrays.hashCode(Files.readAllBytes(file)));
            }
        }
        return hashes;
    }

    /** An MQTT client with a lasting session, which acknowledges nothing. */
    private static final class Device implements AutoCloseable {
        final Mqtt5BlockingClient client;
        final Mqtt5BlockingClient.Mqtt5Publishes inbox;
        final boolean resumed;

        Device(Broker broker, String id) {
            client = Mqtt5Client.builder()
                    .identifier(id)
                    .serverHost(Broker.HOST)
                    .serverPort(broker.port())
                    .buildBlocking();
            inbox = client.publishes(MqttGlobalPublishFilter.ALL, true);
            resumed = client.connectWith()
                    .cleanStart(false)
                    .sessionExpiryInterval(3600)
                    .send()
                    .isSessionPresent();
        }

        void subscribe(String filter) {
            client.subscribeWith()
                    .topicFilter(filter)
                    .qos(MqttQos.AT_LEAST_ONCE)
                    .send();
        }

        void publish(String topic, String text, boolean retain) {
            client.publishWith()
                    .topic(topic)
                    .qos(MqttQos.AT_LEAST_ONCE)
                    .retain(retain)
                    .contentType("text/plain")
                    .payload(text.getBytes(UTF_8))
                    .send();
        }

        List<String> take(int count) throws InterruptedException {
            List<String> texts = new ArrayList<>();
            while (texts.size() < count) {
                texts.add(new String(
                        inbox.receive(30, SECONDS)
                                .orElseThrow(() -> new AssertionError("only these came: " + texts))
                                .getPayloadAsBytes(),
                        UTF_8));
            }
            return texts;
        }

        @Override
        public void close() {
            if (client.getState().isConnected()) {
                client.disconnect();
            }
        }
    }
}

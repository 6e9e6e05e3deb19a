package io.dragoman.interop.cluster;

import static io.dragoman.interop.cluster.Placement.nameIn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.dragoman.interop.store.Stomp;
import io.dragoman.interop.support.Cluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;

/**
 * Clients of four protocols, each on any node, and their books. The digits are partitions.
 *
 * <pre>
 * Qpid JMS ----------> queue 0 --> ActiveMQ, in a transaction --> queue 1 --> STOMP
 * ActiveMQ, in one --> queue 0 --> Qpid JMS
 *   transaction    '-> queue 1 --> STOMP
 * Paho, QoS 1 -------> topics 0 and 1 --> Paho's lasting session
 * HiveMQ, QoS 2 -----> topics 0 and 1 --> HiveMQ's lasting session
 *                             '--route--> queue 1 --> STOMP
 * a {@link Witness} on each node --> queues 0 and 1
 * </pre>
 */
final class Load implements AutoCloseable {
    private static final String ORDERS = nameIn(0, "orders");
    private static final String MOVED = nameIn(1, "moved");
    private static final String DEBITS = nameIn(0, "debits");
    private static final String CREDITS = nameIn(1, "credits");
    private static final String METERED = nameIn(0, "meters");
    private static final String ROUTED = nameIn(1, "routed");
    private static final int MAX_UNREAD = 60;

    // A client that has left a frozen node would otherwise share the queue with its own old consumer, and see gaps.
    static final String CONFIG = """
            [[policy]]
            match = "queue://>"
            exclusive = true
            max_deliveries = 1000
            [[route]]
            from = "topic://%s"
            to = "queue://%s"
            """.formatted(METERED, ROUTED);

    private final Cluster cluster;
    private final Doors doors;
    private final Map<String, Witness> witnesses = new TreeMap<>();
    private final List<Receiver> receivers = new ArrayList<>();
    private final List<Worker> senders = new ArrayList<>();
    private final List<Worker> consumers = new ArrayList<>();
    private final Ledger debits = new Ledger("debits");
    private final Ledger credits = new Ledger("credits");
    private final Receiver debited = receiver("Qpid JMS", debits);
    private final Receiver credited = receiver("STOMP", credits);
    private HiveClients hive;

    Load(Cluster cluster, Doors doors) {
        this.cluster = cluster;
        this.doors = doors;
    }

    void start() {
        addJms();
        CountDownLatch pahoSubscribed = addPaho();
        CountDownLatch hiveSubscribed = addHive();
        for (String name : cluster.names()) {
            witnesses.put(name, new Witness(name, cluster.node(name)));
            senders.add(new Worker("the witness on " + name, witnesses.get(name)));
        }
        consumers.forEach(Worker::start);
        awaitThat("the subscriptions", () -> pahoSubscribed.getCount() + hiveSubscribed.getCount() == 0);
        senders.forEach(Worker::start);
    }

    /** Watches of the partition, by the witnesses on these nodes. */
    List<Witness.Watch> watch(List<String> nodes, int partition) {
        return nodes.stream().map(node -> witnesses.get(node).watch(partition)).toList();
    }

    /** Waits until every node has confirmed, and every receiver has had, something sent from now on. */
    void awaitProgress() {
        List<Witness.Watch> watches = IntStream.range(0, Placement.PARTITIONS)
                .mapToObj(partition -> watch(cluster.names(), partition))
                .flatMap(List::stream)
                .toList();
        awaitReceivers();
        awaitThat("every node to confirm", () -> watches.stream().allMatch(Witness.Watch::sawConfirmation));
        assertThat(faults()).as("the clients' books").isEmpty();
    }

    /** Waits until every receiver has had something sent from now on. */
    void awaitReceivers() {
        Map<Reading, Integer> goals = readings()
                .collect(Collectors.toMap(
                        reading -> reading, reading -> reading.ledger().next()));
        awaitThat("every receiver", () -> readings().allMatch(reading -> reading.highest() >= goals.get(reading)));
    }

    /** Stops the senders, reads all that is left, and checks the books. Returns a summary. */
    String audit() {
        senders.forEach(Worker::stop);
        awaitThat("the senders' last answers", () -> senders.stream().allMatch(Worker::hasStopped));
        for (int partition = 0; partition < Placement.PARTITIONS; partition++) {
            readWitnessed(partition);
        }
        awaitThat(
                "all that was confirmed, and whole transactions",
                () -> outstanding().isEmpty());
        assertThat(faults()).as("the clients' books").isEmpty();
        return "%d confirmed messages, none lost; %d repeats, all marked as redelivered"
                .formatted(
                        readings()
                                .map(Reading::ledger)
                                .distinct()
                                .mapToInt(ledger -> ledger.confirmed().cardinality())
                                .sum(),
                        readings().mapToInt(Reading::repeats).sum());
    }

    /** If it fails, it says how each client stands. */
    void awaitThat(String what, BooleanSupplier condition) {
        try {
            await(what)
                    .atMost(Cluster.PATIENCE)
                    .pollInterval(Duration.ofMillis(50))
                    .until(condition::getAsBoolean);
        } catch (ConditionTimeoutException stuck) {
            throw new AssertionError(
                    Stream.of(faults(), outstanding(), readings().toList(), senders, consumers)
                            .flatMap(lines -> lines.stream().limit(20).map(Object::toString))
                            .collect(Collectors.joining("\n", "waited in vain for " + what + ":\n", "")));
        }
    }

    @Override
    public void close() {
        senders.forEach(Worker::stop);
        consumers.forEach(Worker::stop);
        if (hive != null) {
            hive.close();
        }
    }

    private void addJms() {
        JmsClients qpid = JmsClients.qpid(doors);
        JmsClients activeMq = JmsClients.activeMq(doors);
        Ledger orders = new Ledger("orders");
        Receiver mover = receiver("ActiveMQ", orders);
        Receiver moved = receiver("STOMP after the move", orders);
        consumers.add(new Worker("the mover", activeMq.mover(mover, ORDERS, Map.of(MOVED, moved))));
        consumeOverStomp(moved, MOVED);
        senders.add(new Worker("Qpid's sender", qpid.sender(orders, ORDERS, roomIn(orders))));

        consumers.add(new Worker("Qpid's consumer", qpid.consumer(debited, DEBITS)));
        consumeOverStomp(credited, CREDITS);
        senders.add(new Worker(
                "ActiveMQ's sender",
                activeMq.transactedSender(Map.of(debits, DEBITS, credits, CREDITS), roomIn(debits, credits))));
    }

    private CountDownLatch addPaho() {
        Ledger first = new Ledger("qos1-0");
        Ledger second = new Ledger("qos1-1");
        Map<Ledger, String> topics = Map.of(first, nameIn(0, "sensors"), second, nameIn(1, "sensors"));
        PahoClients paho = new PahoClients(doors);
        CountDownLatch subscribed = new CountDownLatch(1);
        consumers.add(new Worker(
                "Paho's subscriber", paho.subscriber(receiver("Paho", first, second), topics.values(), subscribed)));
        senders.add(new Worker("Paho's publisher", paho.publisher(topics, roomIn(first, second))));
        return subscribed;
    }

    private CountDownLatch addHive() {
        Ledger first = new Ledger("qos2-0");
        Ledger second = new Ledger("qos2-1");
        Map<Ledger, String> topics = Map.of(first, METERED, second, nameIn(1, "meters"));
        hive = new HiveClients(doors, receiver("HiveMQ", first, second));
        CountDownLatch subscribed = new CountDownLatch(topics.size());
        hive.subscribe(topics.values(), subscribed);
        consumeOverStomp(receiver("STOMP after the route", first), ROUTED);
        senders.add(new Worker("HiveMQ's publisher", hive.publisher(topics, roomIn(first, second))));
        return subscribed;
    }

    private void consumeOverStomp(Receiver receiver, String queue) {
        consumers.add(new Worker("the consumer of " + queue, worker -> {
            try (Stomp client = new Stomp(doors.any())) {
                client.subscribe(queue);
                while (worker.goesOn()) {
                    takeSome(client, receiver);
                }
            }
        }));
    }

    private static void takeSome(Stomp client, Receiver receiver) {
        List<Stomp.Delivery> deliveries = client.receiveWaiting();
        List<Runnable> settlements = deliveries.stream()
                .map(delivery -> receiver.receive(delivery.body(), delivery.redelivered()))
                .toList();
        client.acknowledge(deliveries);
        settlements.forEach(Runnable::run);
    }

    private void readWitnessed(int partition) {
        consumeOverStomp(
                receiver(
                        "the end",
                        witnesses.values().stream()
                                .map(witness -> witness.ledger(partition))
                                .toArray(Ledger[]::new)),
                Witness.queueIn(partition));
        consumers.get(consumers.size() - 1).start();
    }

    private Receiver receiver(String name, Ledger... senders) {
        Receiver receiver = new Receiver(name, List.of(senders));
        receivers.add(receiver);
        return receiver;
    }

    /** Keeps a sender near its receivers, which must be known by now. */
    private BooleanSupplier roomIn(Ledger... ledgers) {
        List<Reading> own = readings()
                .filter(reading -> List.of(ledgers).contains(reading.ledger()))
                .toList();
        return () ->
                own.stream().allMatch(reading -> reading.ledger().lastConfirmed() - reading.highest() < MAX_UNREAD);
    }

    private Stream<Reading> readings() {
        return receivers.stream().flatMap(receiver -> receiver.readings().stream());
    }

    private List<String> faults() {
        return receivers.stream()
                .flatMap(receiver -> receiver.faults().stream())
                .toList();
    }

    private List<String> outstanding() {
        return Stream.concat(
                        Reading.torn(debited.readingOf(debits), credited.readingOf(credits)).stream(),
                        receivers.stream().flatMap(receiver -> receiver.missing().stream()))
                .toList();
    }
}

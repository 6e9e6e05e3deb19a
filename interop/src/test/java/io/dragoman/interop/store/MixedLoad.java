package io.dragoman.interop.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.dragoman.interop.support.Broker;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.qpid.jms.JmsConnectionFactory;

/**
 * Senders and consumers in four protocols, each on a thread that works until the broker is killed, and their ledgers.
 * Half of each transaction is read only at the end, so that compaction always has survivors to move.
 */
final class MixedLoad {
    private static final int TRANSACTION_SIZE = 3;

    private final Broker broker;
    private final Ledger qos1 = new Ledger("qos1");
    private final Ledger qos2 = new Ledger("qos2");
    private final Ledger amqp = new Ledger("amqp");
    private final Ledger stomp = new Ledger("stomp");
    private final Ledger transacted = new Ledger("transacted");
    private final Ledger unread = new Ledger("unread");
    private final List<Ledger> ledgers = List.of(qos1, qos2, amqp, stomp, transacted, unread);
    private final Publisher atLeastOnce = new Publisher(qos1, 1);
    private final Publisher exactlyOnce = new Publisher(qos2, 2);
    private final List<Thread> clients = new ArrayList<>();
    private final List<Throwable> earlyEnds = new CopyOnWriteArrayList<>();
    private volatile boolean killed;

    private interface Client {
        void run() throws JMSException;
    }

    MixedLoad(Broker broker) {
        this.broker = broker;
    }

    void start() {
        killed = false;
        String address = Broker.HOST + ":" + broker.port();
        ConnectionFactory qpid = new JmsConnectionFactory("amqp://" + address);
        ConnectionFactory openWire = new ActiveMQConnectionFactory("tcp://" + address);
        launch(() -> atLeastOnce.run(broker.port()));
        launch(() -> exactlyOnce.run(broker.port()));
        launch(() -> sendOneByOne(qpid));
        launch(this::sendOverStomp);
        launch(() -> sendInTransactions(openWire));
        launch(() -> consume(qpid, qos1));
        launch(() -> consume(openWire, qos2));
        launch(() -> consume(openWire, stomp));
        launch(() -> consumeOverStomp(amqp));
        launch(() -> consumeOverStomp(transacted));
    }

    /** Waits until each sender has had this many more confirmed. */
    void awaitProgress(int count) {
        for (Ledger ledger : ledgers) {
            int goal = ledger.confirmedCount() + count;
            await().atMost(Duration.ofMinutes(1))
                    .pollInterval(Duration.ofMillis(5))
                    .until(() -> !earlyEnds.isEmpty() || ledger.confirmedCount() >= goal);
        }
        assertThat(earlyEnds).as("clients that ended while the broker lived").isEmpty();
    }

    void killBroker() throws InterruptedException {
        killed = true;
        broker.kill();
        for (Thread client : clients) {
            client.join();
        }
        clients.clear();
        ledgers.forEach(Ledger::brokerEnded);
    }

    /** Drains a running broker, and returns how many messages had been confirmed. */
    int audit() {
        for (Ledger ledger : ledgers) {
            try (Stomp client = new Stomp(broker.port())) {
                client.drain(ledger.queue()).forEach(ledger::receive);
            }
            ledger.assertNothingIsLost();
        }
        BitSet committed = transacted.received();
        assertThat(unread.received()).as("the other half of each transaction").isEqualTo(committed);
        assertThat(committed.stream()).as("whole transactions").allMatch(number -> {
            int first = number - number % TRANSACTION_SIZE;
            return committed.nextClearBit(first) >= first + TRANSACTION_SIZE;
        });
        return ledgers.stream().mapToInt(Ledger::confirmedCount).sum();
    }

    private void launch(Client client) {
        Thread thread = new Thread(() -> {
            try {
                client.run();
            } catch (JMSException | RuntimeException | AssertionError ended) {
                if (!killed) {
                    earlyEnds.add(ended);
                }
            }
        });
        thread.setDaemon(true);
        clients.add(thread);
        thread.start();
    }

    private void sendOneByOne(ConnectionFactory factory) throws JMSException {
        try (Connection connection = factory.createConnection()) {
            Session session = connection.createSession();
            MessageProducer producer = session.createProducer(session.createQueue(amqp.queue()));
            while (!killed) {
                int number = amqp.attempt();
                producer.send(session.createTextMessage(amqp.body(number)));
                amqp.confirm(number);
            }
        }
    }

    private void sendOverStomp() {
        try (Stomp client = new Stomp(broker.port())) {
            while (!killed) {
                int number = stomp.attempt();
                client.send(stomp.queue(), stomp.body(number));
                stomp.confirm(number);
            }
        }
    }

    private void sendInTransactions(ConnectionFactory factory) throws JMSException {
        try (Connection connection = factory.createConnection()) {
            Session session = connection.createSession(Session.SESSION_TRANSACTED);
            MessageProducer producer = session.createProducer(null);
            while (!killed) {
                List<Integer> numbers = new ArrayList<>();
                while (numbers.size() < TRANSACTION_SIZE) {
                    numbers.add(transacted.attempt());
                    unread.attempt();
                }
                for (Ledger ledger : List.of(transacted, unread)) {
                    for (int number : numbers) {
                        producer.send(
                                session.createQueue(ledger.queue()), session.createTextMessage(ledger.body(number)));
                    }
                }
                session.commit();
                numbers.forEach(transacted::confirm);
                numbers.forEach(unread::confirm);
            }
        }
    }

    private void consume(ConnectionFactory factory, Ledger ledger) throws JMSException {
        try (Connection connection = factory.createConnection()) {
            connection.start();
            Session session = connection.createSession(Session.SESSION_TRANSACTED);
            MessageConsumer consumer = session.createConsumer(session.createQueue(ledger.queue()));
            while (!killed) {
                Message message = consumer.receive(100);
                if (message != null) {
                    int number = ledger.receive(
                            message instanceof TextMessage text
                                    ? text.getText()
                                    : new String(message.getBody(byte[].class), UTF_8));
                    session.commit();
                    ledger.settle(number);
                }
            }
        }
    }

    private void consumeOverStomp(Ledger ledger) {
        try (Stomp client = new Stomp(broker.port())) {
            client.subscribe(ledger.queue());
            while (!killed) {
                Stomp.Delivery delivery = client.receive();
                int number = ledger.receive(delivery.body());
                client.acknowledge(delivery);
                ledger.settle(number);
            }
        }
    }
}

package io.dragoman.interop.cluster;

import io.dragoman.interop.support.Broker;
import jakarta.jms.CompletionListener;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.qpid.jms.JmsConnectionFactory;

/** The applications of one JMS library. */
final class JmsClients {
    private static final int BATCH = 3;
    private static final int ROLLED_BACK_EVERY = 5;
    private static final int MAX_TAKEN_AT_ONCE = 10;
    private static final long RECEIVE_MILLIS = 200;

    private final Doors doors;
    private final IntFunction<ConnectionFactory> factories;

    private JmsClients(Doors doors, IntFunction<ConnectionFactory> factories) {
        this.doors = doors;
        this.factories = factories;
    }

    static JmsClients qpid(Doors doors) {
        return new JmsClients(doors, port -> new JmsConnectionFactory("amqp://" + Broker.HOST + ":" + port));
    }

    static JmsClients activeMq(Doors doors) {
        return new JmsClients(
                doors,
                port -> new ActiveMQConnectionFactory("tcp://" + Broker.HOST + ":" + port
                        + "?jms.redeliveryPolicy.maximumRedeliveries=-1&jms.closeTimeout=1000"));
    }

    /** Sends each batch without waiting between its messages. */
    Worker.Visit sender(Ledger ledger, String queue, BooleanSupplier hasRoom) {
        return worker -> {
            try (Connection connection = connect()) {
                Session session = connection.createSession();
                MessageProducer producer = session.createProducer(session.createQueue(queue));
                while (worker.goesOnAfterRest()) {
                    List<Confirmation> answers = new ArrayList<>();
                    for (int number : hasRoom.getAsBoolean() ? ledger.offer(BATCH) : List.<Integer>of()) {
                        Confirmation answer = new Confirmation(ledger, number, new CompletableFuture<>());
                        producer.send(session.createTextMessage(ledger.body(number)), answer);
                        answers.add(answer);
                    }
                    answers.forEach(answer -> answer.done.join());
                }
            }
        };
    }

    /** Each transaction has a batch for each queue. Some are rolled back. */
    Worker.Visit transactedSender(Map<Ledger, String> queues, BooleanSupplier hasRoom) {
        return worker -> {
            try (Connection connection = connect()) {
                Session session = connection.createSession(Session.SESSION_TRANSACTED);
                MessageProducer producer = session.createProducer(null);
                while (worker.goesOnAfterRest()) {
                    if (hasRoom.getAsBoolean()) {
                        sendTransaction(session, producer, queues);
                    }
                }
            }
        };
    }

    /** Consumes in transactions. */
    Worker.Visit consumer(Receiver receiver, String queue) {
        return mover(receiver, queue, Map.of());
    }

    /** Consumes, and sends the same text to other queues in the same transaction. */
    Worker.Visit mover(Receiver receiver, String queue, Map<String, Receiver> onward) {
        return worker -> {
            try (Connection connection = connect()) {
                connection.start();
                Session session = connection.createSession(Session.SESSION_TRANSACTED);
                MessageConsumer consumer = session.createConsumer(session.createQueue(queue));
                MessageProducer producer = session.createProducer(null);
                while (worker.goesOn()) {
                    List<String> bodies = new ArrayList<>();
                    List<Runnable> onCommit = new ArrayList<>();
                    Message message = consumer.receive(RECEIVE_MILLIS);
                    while (message != null) {
                        String body = message.getBody(String.class);
                        bodies.add(body);
                        onCommit.add(receiver.receive(body, message.getJMSRedelivered()));
                        for (String next : onward.keySet()) {
                            producer.send(session.createQueue(next), session.createTextMessage(body));
                        }
                        message = bodies.size() < MAX_TAKEN_AT_ONCE ? consumer.receiveNoWait() : null;
                    }
                    if (!bodies.isEmpty()) {
                        onward.values().forEach(next -> bodies.forEach(body -> onCommit.add(next.doubt(body))));
                        session.commit();
                        onCommit.forEach(Runnable::run);
                    }
                }
            }
        };
    }

    private static void sendTransaction(Session session, MessageProducer producer, Map<Ledger, String> queues)
            throws JMSException {
        List<Integer> numbers = List.of();
        for (Ledger ledger : queues.keySet()) {
            numbers = ledger.write(BATCH);
        }
        for (int number : numbers) {
            for (Map.Entry<Ledger, String> queue : queues.entrySet()) {
                producer.send(
                        session.createQueue(queue.getValue()),
                        session.createTextMessage(queue.getKey().body(number)));
            }
        }
        if (numbers.get(0) / BATCH % ROLLED_BACK_EVERY == ROLLED_BACK_EVERY - 1) {
            session.rollback();
            return;
        }
        for (Ledger ledger : queues.keySet()) {
            ledger.offer(numbers);
        }
        session.commit();
        for (Ledger ledger : queues.keySet()) {
            numbers.forEach(ledger::confirm);
        }
    }

    private Connection connect() throws JMSException {
        return factories.apply(doors.any()).createConnection();
    }

    private record Confirmation(Ledger ledger, int number, CompletableFuture<Void> done) implements CompletionListener {
        @Override
        public void onCompletion(Message message) {
            ledger.confirm(number);
            done.complete(null);
        }

        @Override
        public void onException(Message message, Exception failure) {
            done.completeExceptionally(failure);
        }
    }
}

package io.dragoman.interop.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.interop.jms.Jms;
import io.dragoman.interop.support.Broker;
import jakarta.jms.Connection;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.net.ConnectException;
import java.net.Socket;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.activemq.ActiveMQConnectionFactory;

/** Kills the active one of two brokers on one store, under a {@code failover:} client that is sending. */
final class FailoverCheck {
    private FailoverCheck() {}

    /** Neither has been started. Afterwards the standby is serving. */
    static void run(Broker active, Broker standby) throws Exception {
        standby.start().stop(); // which chooses its ports
        active.start();
        standby.launch().awaitLog("Dragoman standby");
        for (int port : new int[] {standby.port(), standby.adminPort()}) {
            assertThatThrownBy(() -> new Socket(Broker.HOST, port).close()).isInstanceOf(ConnectException.class);
        }
        String url = "failover:(tcp://%1$s:%2$d,tcp://%1$s:%3$d)?maxReconnectDelay=100&maxReconnectAttempts=900"
                .formatted(Broker.HOST, active.port(), standby.port());
        CountDownLatch underWay = new CountDownLatch(20);
        AtomicBoolean takenOver = new AtomicBoolean();
        try (Connection connection = new ActiveMQConnectionFactory(url).createConnection()) {
            Session session = connection.createSession();
            MessageProducer producer = session.createProducer(session.createQueue("orders"));
            FutureTask<Integer> sender = new FutureTask<>(() -> {
                int count = 0;
                for (int afterwards = 0; afterwards < 20; afterwards += takenOver.get() ? 1 : 0) {
                    producer.send(session.createTextMessage(Integer.toString(count++)));
                    underWay.countDown();
                }
                return count;
            });
            new Thread(sender).start();
            underWay.await();
            active.kill();
            standby.awaitLog("Dragoman ready");
            takenOver.set(true);
            String[] sent = Jms.numbers(sender.get());
            try (Stomp client = new Stomp(standby.port())) {
                assertThat(client.drain("orders")).containsExactly(sent);
            }
        }
    }
}

package io.dragoman.interop.amqp;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.qpid.protonj2.client.Client;
import org.apache.qpid.protonj2.client.Connection;
import org.apache.qpid.protonj2.client.ConnectionOptions;
import org.apache.qpid.protonj2.client.Delivery;
import org.apache.qpid.protonj2.client.DeliveryState;
import org.apache.qpid.protonj2.client.Message;
import org.apache.qpid.protonj2.client.Receiver;
import org.apache.qpid.protonj2.client.ReceiverOptions;
import org.apache.qpid.protonj2.client.Sender;
import org.apache.qpid.protonj2.client.Session;
import org.apache.qpid.protonj2.client.SessionOptions;
import org.apache.qpid.protonj2.client.StreamSenderMessage;
import org.apache.qpid.protonj2.client.exceptions.ClientException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.extension.RegisterExtension;

class ProtonJ2Test {
    @RegisterExtension
    static final Broker BROKER = new Broker();

    private final Client client = Client.create();
    private Connection connection;
    private String queue;

    @BeforeEach
    void connect(TestInfo test) throws ClientException {
        connection = connect(new ConnectionOptions());
        queue = test.getTestMethod().orElseThrow().getName();
    }

    @AfterEach
    void close() {
        client.close();
    }

    @Test
    void saslPlainLogsIn() throws ClientException {
        ConnectionOptions options = new ConnectionOptions().user("ann").password("secret");
        options.saslOptions().addAllowedMechanism("PLAIN");

        assertThat(connect(options).offeredCapabilities())
                .containsExactlyInAnyOrder(
                        "ANONYMOUS-RELAY", "DELAYED_DELIVERY", "SHARED-SUBS", "sole-connection-for-container");
    }

    @Test
    void aMessageOfManyFramesPassesASmallWindow() throws ClientException {
        byte[] body = new byte[3_000_000];
        new Random(1).nextBytes(body);
        send(Message.create(body));

        Session narrow = connect(new ConnectionOptions().maxFrameSize(1024))
                .openSession(new SessionOptions().incomingCapacity(4_000_000));
        assertThat(next(narrow.openReceiver(queue)).message().body()).isEqualTo(body);
    }

    @Test
    void anAbortedTransferDeliversNothing() throws ClientException, IOException {
        StreamSenderMessage aborted = connection.openStreamSender(queue).beginMessage();
        OutputStream body = aborted.body();
        body.write(new byte[1000]);
        body.flush();
        aborted.abort();
        send(Message.create("marker"));

        assertThat(next(connection.openReceiver(queue)).message().body()).isEqualTo("marker");
    }

    @Test
    void onlyAFailureCountsAsAnAttempt() throws ClientException {
        send(Message.create("x"));
        Receiver receiver = manualReceiver();
        List<String> seen = new ArrayList<>();
        for (DeliveryState outcome : List.of(
                DeliveryState.released(),
                DeliveryState.modified(false, false),
                DeliveryState.modified(true, false),
                DeliveryState.accepted())) {
            Delivery delivery = next(receiver);
            seen.add(delivery.message().deliveryCount() + (delivery.message().firstAcquirer() ? " first" : " again"));
            delivery.disposition(outcome, true);
        }
        send(Message.create("marker"));

        assertThat(seen).containsExactly("0 first", "0 again", "0 again", "1 again");
        assertThat(next(receiver).message().body()).isEqualTo("marker");
    }

    @Test
    void undeliverableHereSendsAMessageToAnotherReceiver() throws ClientException {
        send(Message.create("unwanted"));
        Receiver choosy = manualReceiver();
        next(choosy).modified(true, true);
        send(Message.create("marker"));

        assertThat(next(choosy).message().body()).isEqualTo("marker");
        assertThat(next(manualReceiver()).message().body()).isEqualTo("unwanted");
    }

    @Test
    void aRejectedMessageIsDeadLetteredAtOnceWithTheReason() throws ClientException {
        send(Message.create("bad").property("kept", (short) 7));
        next(manualReceiver()).reject("app:schema", "no such field");

        Message<Object> dead = next(connection.openReceiver("DLQ")).message();
        assertThat(dead.body()).isEqualTo("bad");
        assertThat(dead.property("kept")).isEqualTo((short) 7);
        assertThat(dead.property("dragoman_source")).isEqualTo("queue://" + queue);
        assertThat((String) dead.property("dragoman_reason")).contains("app:schema: no such field");
    }

    /** The eight pauses add up to over two seconds. Only that lower bound is checked, which load cannot break. */
    @Test
    void aLoopOfReleasesIsSlowedButKeepsTheOrderAndNeverCountsAsFailure() throws ClientException {
        send(Message.create("released"));
        send(Message.create("behind"));
        Receiver receiver = connection.openReceiver(
                queue, new ReceiverOptions().autoAccept(false).creditWindow(0));
        long beganMillis = System.currentTimeMillis();
        for (int release = 0; release < 11; release++) {
            next(receiver.addCredit(1)).release();
        }
        Message<Object> again = next(receiver.addCredit(1)).message();

        assertThat(System.currentTimeMillis() - beganMillis).isGreaterThan(2000);
        assertThat(again.body()).isEqualTo("released");
        assertThat(again.deliveryCount()).isZero();
    }

    @Test
    void aDrainEndsWithWhatWasThere() throws Exception {
        send(Message.create("only"));
        Receiver receiver = connection.openReceiver(queue, new ReceiverOptions().creditWindow(0));
        receiver.addCredit(5).drain().get(30, SECONDS);
        assertThat(receiver.queuedDeliveries()).isOne();

        send(Message.create("later"));
        assertThat(next(receiver).message().body()).isEqualTo("only");
        assertThat(next(receiver.addCredit(1)).message().body()).isEqualTo("later");
    }

    @Test
    void aDynamicNodeIsReachedThroughTheRelayUntilItsLinkCloses() throws ClientException {
        Receiver dynamic = connection.openDynamicReceiver();
        Message<String> reply = Message.create("reply").to(dynamic.address());
        Sender relay = connect(new ConnectionOptions()).openAnonymousSender();
        relay.send(reply).awaitAccepted();
        assertThat(next(dynamic).message().body()).isEqualTo("reply");

        dynamic.close();
        assertThat(relay.send(reply).awaitSettlement().remoteState().getType()).isEqualTo(DeliveryState.Type.REJECTED);
    }

    @Test
    void aTransactionsSendsShowOnlyOnceItCommits() throws ClientException {
        Session session = connection.openSession().beginTransaction();
        session.openSender(queue).send(Message.create("in the transaction")).awaitSettlement();
        send(Message.create("outside"));
        Receiver receiver = connection.openReceiver(queue);
        assertThat(next(receiver).message().body()).isEqualTo("outside");

        session.commitTransaction();
        assertThat(next(receiver).message().body()).isEqualTo("in the transaction");
    }

    private Connection connect(ConnectionOptions options) throws ClientException {
        return client.connect(Broker.HOST, BROKER.port(), options);
    }

    private void send(Message<?> message) throws ClientException {
        try (Sender sender = connection.openSender(queue)) {
            sender.send(message).awaitAccepted(30, SECONDS);
        }
    }

    private Receiver manualReceiver() throws ClientException {
        return connection.openReceiver(queue, new ReceiverOptions().autoAccept(false));
    }

    private static Delivery next(Receiver receiver) throws ClientException {
        return requireNonNull(receiver.receive(30, SECONDS), "no message arrived");
    }
}

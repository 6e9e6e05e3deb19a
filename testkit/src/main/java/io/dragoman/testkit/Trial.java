package io.dragoman.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Message;
import io.dragoman.server.Client;
import io.dragoman.server.Inbox;
import io.dragoman.server.Received;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;
import org.jspecify.annotations.Nullable;

/** One case's use of a {@link Rig}: its clients, its addresses and its waiting. Confined to the test's thread. */
final class Trial {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(5);

    final Rig rig;
    final Duration patience;

    /** In the broker's process, and with every right: it stands for the clients of all other protocols. */
    final Client other;

    private final List<Peer> peers = new ArrayList<>();

    Trial(Rig rig) throws InterruptedException {
        this.rig = rig;
        patience = rig.suite.patience();
        other = rig.broker.dragoman().connect(Rig.USER, "admin");
    }

    static Message.Builder message(Address to, String text) {
        return Message.to(to).body(Body.text(text)).persistent(true);
    }

    static String text(Message message) {
        return message.body().content().text();
    }

    static List<String> numbers(int count) {
        return IntStream.range(0, count).mapToObj(Integer::toString).toList();
    }

    boolean has(Feature feature) {
        return !rig.suite.lacks().containsKey(feature);
    }

    /** Skips the case if the protocol lacks any of these. */
    void needs(Feature... features) {
        for (Feature feature : features) {
            assumeTrue(
                    has(feature),
                    () -> "it lacks " + feature + ": " + rig.suite.lacks().get(feature));
        }
    }

    void needsStream() {
        assumeFalse(rig.overUdp(), "it has no stream of bytes: it is a datagram protocol");
    }

    Address queue() {
        needs(Feature.QUEUES);
        return rig.newAddress(Address.Kind.QUEUE, Rig.OPEN);
    }

    Address topic() {
        needs(Feature.TOPICS);
        return rig.newAddress(Address.Kind.TOPIC, Rig.OPEN);
    }

    /** A queue if the protocol has them, or else a topic. */
    Address destination(String firstSegment) {
        return rig.newAddress(has(Feature.QUEUES) ? Address.Kind.QUEUE : Address.Kind.TOPIC, firstSegment);
    }

    Address destination() {
        return destination(Rig.OPEN);
    }

    Peer connect() throws Exception {
        return connect(null, null, false);
    }

    Peer connect(@Nullable String user, @Nullable String password, boolean byteByByte) throws Exception {
        InetSocketAddress broker = rig.broker.address();
        Peer peer = new Peer(this, rig.overUdp() ? new DatagramRelay(broker) : new StreamRelay(broker, byteByByte));
        peers.add(peer);
        peer.connect(user, password);
        return peer;
    }

    Peer subscriber(Address source) throws Exception {
        needs(Feature.RECEIVING);
        Peer peer = connect();
        peer.subscribe(source);
        return peer;
    }

    /** A subscriber whose credit is known to have reached the broker, and that holds no message. */
    Peer readySubscriber(Address queue) throws Exception {
        Peer peer = subscriber(queue);
        send(queue, List.of("ready"));
        assertEquals(List.of("ready"), peer.takeTexts(1));
        await("the acknowledgement of a message", () -> count(queue, "depth") == 0);
        return peer;
    }

    Inbox inbox(Address source) throws InterruptedException {
        return other.subscribe(source.toString());
    }

    /** From another protocol's client. */
    void send(Address to, List<String> texts) throws InterruptedException {
        other.sendAll(texts.stream().map(text -> message(to, text).build()).toList());
    }

    /** Passes a message from a client that has not subscribed yet, and one to it, as far as its protocol can. */
    void exchange(Peer peer) throws Exception {
        if (has(Feature.SENDING)) {
            Address destination = destination();
            try (Inbox inbox = inbox(destination)) {
                peer.send(destination, List.of("from"));
                assertEquals(List.of("from"), takeTexts(inbox, 1));
            }
        }
        if (has(Feature.RECEIVING)) {
            Address source = destination();
            peer.subscribe(source);
            send(source, List.of("to"));
            assertEquals(List.of("to"), peer.takeTexts(1));
        }
    }

    Received next(Inbox inbox) throws InterruptedException {
        return inbox.receive(patience).orElseGet(() -> fail("no message reached the other protocol's client"));
    }

    Message take(Inbox inbox) throws InterruptedException {
        Received received = next(inbox);
        received.accept();
        return received.message();
    }

    List<String> takeTexts(Inbox inbox, int count) throws InterruptedException {
        List<String> texts = new ArrayList<>();
        while (texts.size() < count) {
            texts.add(text(take(inbox)));
        }
        return texts;
    }

    /** Takes all that is there now, which a marker shows. */
    List<Message> takeAll(Inbox inbox, Address source) throws InterruptedException {
        String marker = UUID.randomUUID().toString();
        send(source, List.of(marker));
        List<Message> messages = new ArrayList<>();
        for (Message next = take(inbox); !text(next).equals(marker); next = take(inbox)) {
            messages.add(next);
        }
        return messages;
    }

    /** One of a queue's figures on the admin port, or 0 if there is no such queue. */
    long count(Address queue, String figure) throws IOException {
        return AdminPort.count(rig, queue, figure);
    }

    /** Once this returns, the broker has dealt with all that the queue's subscribers said before they went. */
    void awaitNoConsumer(Address queue) {
        await("the end of the subscription to " + queue, () -> count(queue, "consumers") == 0);
    }

    void await(String what, Callable<Boolean> condition) {
        try {
            Awaitility.await()
                    .pollInSameThread()
                    .dontCatchUncaughtExceptions()
                    .pollDelay(Duration.ZERO)
                    .pollInterval(POLL_INTERVAL)
                    .atMost(patience)
                    .until(condition);
        } catch (ConditionTimeoutException late) {
            fail("waited in vain for " + what);
        }
    }

    /** Closes all its clients, and fails if the plugin has thrown. */
    void end() {
        peers.forEach(Peer::close);
        other.close();
        rig.broker.requireNoFault();
    }
}

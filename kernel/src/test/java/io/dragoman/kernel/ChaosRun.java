package io.dragoman.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.SubscriptionName;
import io.dragoman.kernel.link.WholeSession;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Clients make random requests, through power cuts and changes of policy. The kernel must not fail, must answer them
 * all once no queue is full, must strand no message in a queue, and must have all its memory back once everything has been deleted.
 */
final class ChaosRun {
    private static final int STEPS = 1000;
    private static final int MAX_CLIENTS = 5;

    private final TestKernel kernel;
    private final Dice dice;
    private final List<ChaosClient> clients = new ArrayList<>();
    // It reads every queue from the start, so that whatever it has wrongly passed over is left at the end.
    private TestClient sweeper;
    private Inbox swept;

    ChaosRun(long seed) {
        kernel = new TestKernel(seed * 0x9E3779B97F4A7C15L);
        dice = new Dice(kernel);
    }

    void run() {
        kernel.memoryBytes = dice.of(List.of(8L << 10, 64L << 10, 16L << 20));
        kernel.policies = dice.policies();
        kernel.routes =
                List.of(RoutingTest.route("topic://t.b", dice.oneIn(4), null, "queue://q.a", "topic://VirtualTopic.v"));
        kernel.start();
        startSweeper();
        for (int i = 0; i < STEPS; i++) {
            step();
        }
        kernel.writerPaused = false;
        kernel.readerPaused = false;
        if (dice.oneIn(2)) {
            requireAnswers();
        }
        endAllWork();
        requireQueuesSwept();
        requireMemoryBack();
    }

    private void step() {
        clients.removeIf(client -> client.connection.ending != null);
        if (clients.size() < MAX_CLIENTS && dice.oneIn(1 + 10 * clients.size())) {
            clients.add(new ChaosClient(kernel, dice));
        } else if (dice.oneIn(80)) {
            clients.remove(dice.below(clients.size())).connection.hangUp();
        } else if (dice.oneIn(300)) {
            clients.clear();
            kernel.policies = dice.oneIn(2) ? dice.policies() : kernel.policies;
            kernel.cutPowerAndRestart();
            startSweeper();
        } else if (dice.oneIn(20)) {
            swept.consumer.allow(swept.waiting.size() + dice.below(4));
        } else if (dice.oneIn(50)) {
            kernel.advance(dice.millis());
        } else if (dice.oneIn(40)) {
            kernel.writerPaused = dice.oneIn(4);
            kernel.readerPaused = dice.oneIn(3);
        } else {
            ChaosClient client = dice.of(clients);
            if (client.isOpen()) {
                client.act();
            }
            kernel.runSome(dice.below(8));
        }
    }

    private void startSweeper() {
        sweeper = kernel.connect();
        swept = sweeper.consume(TestClient.options("queue://>"), 0);
    }

    private void requireAnswers() {
        for (int round = 0; round < 10_000 && clients.stream().anyMatch(ChaosRun::isWaiting); round++) {
            for (ChaosClient client : clients) {
                client.connection.drainSocket();
                client.acceptAll();
                if (client.isOpen()) {
                    client.connection.session.delete(Address.parse("queue://$temp.q"), Completion.IGNORED);
                }
            }
            deleteAll("queue://>");
            kernel.advance(Duration.ofSeconds(1));
        }
        clients.stream()
                .filter(ChaosClient::isOpen)
                .forEach(
                        client -> assertThat(client.unanswered).as("unanswered").isEmpty());
    }

    private void endAllWork() {
        clients.forEach(client -> client.connection.close());
        kernel.advance(Duration.ofSeconds(30));
        WholeSession session = sweeper.session;
        for (String name : Dice.NAMES) {
            session.branch(Bytes.utf8(name)).rollback(Completion.IGNORED);
            session.deleteDurable(new SubscriptionName(null, name), Completion.IGNORED);
            session.forgetProducer(name);
        }
        kernel.advance(Duration.ofSeconds(30));
    }

    private void requireQueuesSwept() {
        for (int round = 0; round < 3; round++) {
            swept.catchUp();
            kernel.advance(Duration.ofSeconds(10));
        }
        assertThat(kernel.await(kernel.inspector().queues(null, 100))).allMatch(queue -> queue.depth() == 0);
    }

    private void requireMemoryBack() {
        // A topic that was created can be deleted, which takes its duplicate ids with it.
        Dice.ADDRESSES.forEach(address -> sweeper.session.create(Address.parse(address), Completion.IGNORED));
        sweeper.close();
        deleteAll("topic://>");
        deleteAll("queue://>");
        kernel.advance(Duration.ofSeconds(30));
        assertThat(kernel.pooledBytes()).as("memory still counted").isZero();
        kernel.cutPowerAndRestart();
    }

    private void deleteAll(String pattern) {
        TestClient cleaner = kernel.connect();
        cleaner.session.list(
                AddressPattern.parse(pattern),
                null,
                100,
                found -> found.forEach(address -> cleaner.session.delete(address, Completion.IGNORED)));
        kernel.runUntilIdle();
        cleaner.close();
    }

    private static boolean isWaiting(ChaosClient client) {
        return client.isOpen() && !client.unanswered.isEmpty();
    }
}

package io.dragoman.interop.policy;

import static io.dragoman.interop.policy.Setup.awaitCount;
import static io.dragoman.interop.policy.Setup.count;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tries to run a broker with 256 MB of heap out of memory, with every kind of pressure at once. */
@Tag("system")
class MemoryTest {
    private static final int MILLION = 1_000_000;
    private static final int MEGABYTE = 1 << 20;

    @RegisterExtension
    final Broker broker = new Broker().withoutLeakDetection().config(Setup.policies("""
            queue://full        max_messages = 1
            topic://large       spool_limit = "300MB"
            topic://unique      pending_limit = 1000000; eviction = "unique-property"; eviction_property = "key"
            """));

    private final List<Flood> connections = new ArrayList<>();

    @AfterEach
    void disconnect() {
        connections.forEach(Flood::close);
    }

    @Test
    void noMixOfSlowConsumersAndFastProducersExhaustsTheHeap() throws Exception {
        for (int i = 0; i < 20; i++) {
            connect().subscribe("topic://small", "");
            connect().subscribe("topic://large", "");
            Flood blocked = connect();
            Valve.inBackground(() -> sendUntilStopped(blocked));
        }
        connect().subscribe("topic://unique", "");
        Flood reader = connect().subscribe("queue://groups", "");

        CompletableFuture.allOf(
                        inBackground(() -> connect().send("topic://small", MILLION / 2, 100)),
                        inBackground(() -> connect().send("topic://large", 50, 8 * MEGABYTE)),
                        inBackground(() -> connect().send("topic://unique", MILLION, 20, n -> "key:" + n + "\n")),
                        inBackground(
                                () -> connect().send("queue://groups", MILLION, 20, n -> "JMSXGroupID:" + n + "\n")),
                        inBackground(() -> expectInOrder(reader)))
                .get(5, MINUTES);

        awaitCount(broker, "queue://groups", "acknowledged", MILLION);
        assertThat(count(broker, "queue://full", "depth")).isEqualTo(1);
        assertThat(broker.log()).doesNotContain("OutOfMemory", "OutOfDirectMemory");
    }

    private synchronized Flood connect() {
        connections.add(new Flood(broker));
        return connections.get(connections.size() - 1);
    }

    private static void sendUntilStopped(Flood blocked) {
        try {
            blocked.write("queue://full", 40, MEGABYTE);
        } catch (UncheckedIOException stopped) {
            // The broker refused to hold more, or the test is over.
        }
    }

    private static void expectInOrder(Flood reader) {
        for (int expected = 0; expected < MILLION; expected++) {
            String frame = reader.nextFrame();
            assertThat(Flood.numberOf(frame.substring(frame.indexOf("\n\n")))).isEqualTo(expected);
        }
    }

    private static CompletableFuture<Void> inBackground(Runnable task) {
        return CompletableFuture.runAsync(task, Valve::inBackground);
    }
}

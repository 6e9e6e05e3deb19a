package io.dragoman.microbench;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.Delivery;
import io.dragoman.api.session.Receiver;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Settlement;
import io.dragoman.kernel.routing.Route;
import io.dragoman.kernel.routing.RouteSource;
import io.dragoman.kernel.store.MemoryStore;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/**
 * One message sent, delivered and accepted. The store is in memory, so a persistent one pays for its encoding and for the
 * way to the journal's thread and back, but for no disk.
 */
public class KernelBenchmark extends Timed implements Receiver {
    /** Where a message goes. */
    public enum Way {
        QUEUE("queue://q", "queue://q", false),
        TOPIC("topic://t", "topic://t", false),
        DURABLE_QUEUE("queue://q", "queue://q", true),
        DURABLE_ROUTE("topic://sensors.7.temp", "queue://telemetry", true);

        private final String target;
        private final String source;
        private final boolean persistent;

        Way(String target, String source, boolean persistent) {
            this.target = target;
            this.source = source;
            this.persistent = persistent;
        }
    }

    @Param
    public Way way;

    private Rig rig;
    private Message message;
    private long received;

    @Setup
    public void start() {
        RouteSource sensors = RouteSource.parse("topic://sensors.>");
        Route route = Route.plain(sensors, List.of(sensors.target("queue://telemetry")), false);
        rig = new Rig(new MemoryStore(), List.of(route), List.of());
        rig.session()
                .consume(ConsumerOptions.of(AddressPattern.parse(way.source)), this, Completion.IGNORED)
                .allow(Long.MAX_VALUE);
        message = Message.to(Address.parse(way.target))
                .body(Body.bytes(Bytes.utf8(BODY)))
                .persistent(way.persistent)
                .build();
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    public long pass() {
        long due = received + BATCH;
        for (int i = 0; i < BATCH; i++) {
            rig.send(message);
        }
        rig.awaitAnswers();
        rig.runUntil(() -> received == due);
        return received;
    }

    @TearDown
    public void stop() {
        rig.close();
    }

    @Override
    public void deliver(Delivery delivery) {
        received++;
        delivery.settle(Settlement.ACCEPT);
    }

    @Override
    public void ended(Refusal why) {
        rig.ended(why);
    }
}

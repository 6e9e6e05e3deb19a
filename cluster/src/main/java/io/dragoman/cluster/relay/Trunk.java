package io.dragoman.cluster.relay;

import io.dragoman.cluster.net.Link;
import io.dragoman.cluster.net.Network;
import io.dragoman.cluster.net.Purpose;
import io.dragoman.cluster.wire.Codec;
import io.netty.util.collection.LongObjectHashMap;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * Carries the legs that one network thread has on one node, which may be its own. Confined to that thread. Once it has
 * closed, each leg has heard that it is {@link Notice.Lost lost}.
 */
public final class Trunk {
    private final LongObjectHashMap<Consumer<Notice>> legs = new LongObjectHashMap<>();
    private final Runnable afterBatch;
    private final Conduit<Order> orders;
    private long lastLeg;
    private boolean closed;

    /** The request is a number for the answer to name. */
    record Order(long leg, long request, Command command) {}

    record Report(long leg, Notice notice) {}

    /** To another node. */
    public Trunk(Executor thread, Runnable afterBatch, Network network, String node) {
        this.afterBatch = afterBatch;
        Codec<Order> codec = Codec.of(Order.class);
        Link link = network.dial(
                node, Purpose.SESSIONS, Conduit.listener(Codec.of(Report.class), thread, this::receive, this::close));
        orders = new Conduit<>(thread, batch -> Conduit.send(link, codec, batch));
    }

    /** To this node's own partitions, with nothing encoded. */
    public Trunk(Executor thread, Runnable afterBatch, Agency.Host host) {
        this.afterBatch = afterBatch;
        orders = new Conduit<>(thread, new Agency(host, thread, this::receive)::receive);
    }

    public boolean isClosed() {
        return closed;
    }

    /** Returns the number of a new leg, whose first command is {@link Command.Open}. */
    public long attach(Consumer<Notice> listener) {
        legs.put(++lastLeg, listener);
        return lastLeg;
    }

    public void send(long leg, long request, Command command) {
        orders.add(new Order(leg, request, command));
    }

    /** The leg hears nothing more. */
    public void detach(long leg) {
        legs.remove(leg);
    }

    private void receive(List<Report> reports) {
        for (Report report : reports) {
            Consumer<Notice> leg = legs.get(report.leg);
            if (leg != null) {
                leg.accept(report.notice);
            }
        }
        afterBatch.run();
    }

    private void close() {
        closed = true;
        receive(legs.keySet().stream()
                .map(leg -> new Report(leg, new Notice.Lost()))
                .toList());
    }
}

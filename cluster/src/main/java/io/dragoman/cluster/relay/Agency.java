package io.dragoman.cluster.relay;

import io.dragoman.api.message.Dialect;
import io.dragoman.cluster.duty.Partitions;
import io.dragoman.cluster.net.Link;
import io.dragoman.cluster.wire.Codec;
import io.netty.util.collection.LongObjectHashMap;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The leader's end of a {@link Trunk}, with an {@link Agent} for each leg. Confined to one thread. */
public final class Agency {
    private final Host host;
    private final Executor thread;
    private final Conduit<Trunk.Report> reports;
    private final LongObjectHashMap<Agent> agents = new LongObjectHashMap<>();

    /**
     * What agents need of their node.
     *
     * @param dialects finds one by its protocol and name, for traces
     */
    public record Host(Partitions partitions, BiFunction<String, String, @Nullable Dialect> dialects) {}

    Agency(Host host, Executor thread, Consumer<List<Trunk.Report>> sink) {
        this.host = host;
        this.thread = thread;
        reports = new Conduit<>(thread, sink);
    }

    /** Serves a trunk that another node has opened. */
    public static Link.Listener on(Link link, Host host, Executor thread) {
        Codec<Trunk.Report> codec = Codec.of(Trunk.Report.class);
        Agency agency = new Agency(host, thread, batch -> Conduit.send(link, codec, batch));
        return Conduit.listener(Codec.of(Trunk.Order.class), thread, agency::receive, agency::close);
    }

    Host host() {
        return host;
    }

    Executor thread() {
        return thread;
    }

    void receive(List<Trunk.Order> orders) {
        for (Trunk.Order order : orders) {
            if (order.command() instanceof Command.Open open) {
                agents.put(order.leg(), new Agent(this, order.leg(), open));
            }
            Agent agent = agents.get(order.leg());
            if (agent != null) {
                agent.carryOut(order.request(), order.command());
            }
        }
    }

    void report(long leg, Notice notice) {
        reports.add(new Trunk.Report(leg, notice));
    }

    void forget(long leg) {
        agents.remove(leg);
    }

    // Nobody knows what the clients were shown.
    private void close() {
        List.copyOf(agents.values()).forEach(agent -> agent.abandon(Long.MAX_VALUE));
    }
}

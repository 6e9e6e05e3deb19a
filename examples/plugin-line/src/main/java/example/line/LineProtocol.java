package example.line;

import io.dragoman.api.metric.Measured;
import io.dragoman.api.metric.Metric;
import io.dragoman.api.protocol.Connection;
import io.dragoman.api.protocol.Protocol;
import io.dragoman.api.settings.Settings;
import io.netty.buffer.ByteBuf;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/** What the broker finds in the jar. One instance serves all connections. */
public final class LineProtocol implements Protocol, Measured {
    private final LongAdder clients = new LongAdder();
    private int window;

    @Override
    public String name() {
        return "line";
    }

    @Override
    public void configure(Settings settings) {
        window = (int) settings.integer("window", 10, 1, 10_000);
    }

    @Override
    public Recognition recognize(ByteBuf firstBytes) {
        return Recognition.ofPrefix(firstBytes, "HELLO");
    }

    @Override
    public void serve(Connection connection) {
        clients.increment();
        connection.pipeline().addLast(new Conversation(connection, window));
    }

    @Override
    public List<Metric> metrics() {
        return List.of(Metric.counter("clients", "Connections that said HELLO", clients::sum));
    }
}

package io.dragoman.server.plugin.sample;

import io.dragoman.api.message.Dialect;
import io.dragoman.api.message.Loss;
import io.dragoman.api.metric.Measured;
import io.dragoman.api.metric.Metric;
import io.dragoman.api.protocol.Connection;
import io.dragoman.api.protocol.Protocol;
import io.dragoman.api.settings.Settings;
import io.netty.buffer.ByteBuf;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/** A protocol that is named as its plugin is, and whose clients start with that name on a line. */
public final class Chat implements Protocol, Measured {
    private static final Dialect DIALECT = new Dialect("chat", List.of(new Loss("all", message -> {
        Traits.pass("loss");
        return true;
    })));

    private final LongAdder visits = new LongAdder();
    private String greeting = "";

    public Chat() {
        Traits.pass("constructor");
    }

    @Override
    public String name() {
        return Traits.get("protocol");
    }

    @Override
    public List<String> subprotocols() {
        Traits.pass("subprotocols");
        return List.of();
    }

    @Override
    public void configure(Settings settings) {
        Traits.pass("configure");
        greeting = settings.text("greeting", "welcome");
        String required = Traits.get("requiredKey");
        if (!required.isEmpty() && settings.text(required, "").isEmpty()) {
            throw settings.mistake(required, "this key is required");
        }
    }

    @Override
    public List<Metric> metrics() {
        return List.of(Metric.counter("visits", "Connections", visits::sum), Metric.gauge("mood", "How it is", () -> {
            Traits.pass("metric");
            return -3;
        }));
    }

    @Override
    public List<Dialect> dialects() {
        return List.of(DIALECT);
    }

    @Override
    public Recognition recognize(ByteBuf firstBytes) {
        Traits.pass("recognize");
        return Recognition.ofPrefix(firstBytes, name() + "\n");
    }

    @Override
    public void serve(Connection connection) {
        Traits.pass("serve");
        visits.increment();
        connection.pipeline().addLast(new Talk(connection, greeting + " " + Traits.get("version")));
    }
}

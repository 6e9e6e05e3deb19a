package io.dragoman.nats;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Dialect;
import io.dragoman.api.protocol.Connection;
import io.dragoman.api.protocol.Protocol;
import io.dragoman.api.settings.Settings;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** NATS core, as the host finds it. */
public final class NatsProtocol implements Protocol {
    private static final Duration SHORTEST_PING_INTERVAL = Duration.ofMillis(100);

    private Duration pingInterval = Duration.ofMinutes(2);

    @Override
    public String name() {
        return "nats";
    }

    @Override
    public boolean speaksFirst() {
        return true;
    }

    @Override
    public boolean startsTls() {
        return true;
    }

    @Override
    public Recognition recognize(ByteBuf firstBytes) {
        return Recognition.NOT_MINE;
    }

    @Override
    public void configure(Settings settings) {
        pingInterval = settings.duration("ping_interval", pingInterval);
        if (pingInterval.compareTo(SHORTEST_PING_INTERVAL) < 0) {
            throw settings.mistake("ping_interval", "it must be at least " + SHORTEST_PING_INTERVAL.toMillis() + "ms");
        }
    }

    @Override
    public @Nullable String spell(Address address) {
        return Subjects.spell(address);
    }

    @Override
    public List<Dialect> dialects() {
        return List.of(HeaderWriter.WITH_HEADERS, HeaderWriter.WITHOUT_HEADERS);
    }

    @Override
    public void serve(Connection connection) {
        Conversation conversation = new Conversation(connection, pingInterval);
        connection.pipeline().addLast(new OperationReader(connection, conversation));
        conversation.greet();
    }
}

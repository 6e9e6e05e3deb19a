package io.dragoman.amqp;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Dialect;
import io.dragoman.api.protocol.Connection;
import io.dragoman.api.protocol.Protocol;
import io.netty.buffer.ByteBuf;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** AMQP 1.0, as the host finds it. */
public final class AmqpProtocol implements Protocol {
    @Override
    public String name() {
        return "amqp";
    }

    @Override
    public List<String> subprotocols() {
        return List.of("amqp");
    }

    /** Claims every version of AMQP, so that a client of another one is told which is spoken here. */
    @Override
    public Recognition recognize(ByteBuf firstBytes) {
        return Recognition.ofPrefix(firstBytes, "AMQP");
    }

    @Override
    public @Nullable String spell(Address address) {
        String spelling = address.toString();
        return ConsumerTerms.endOfName(spelling) == spelling.length() ? spelling : null;
    }

    @Override
    public List<Dialect> dialects() {
        return List.of(MessageEncoder.DIALECT);
    }

    @Override
    public void serve(Connection connection) {
        connection.pipeline().addLast(new FrameDecoder(new AmqpConnection(connection)));
    }
}

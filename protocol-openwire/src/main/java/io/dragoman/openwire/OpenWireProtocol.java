package io.dragoman.openwire;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Dialect;
import io.dragoman.api.protocol.Connection;
import io.dragoman.api.protocol.Protocol;
import io.netty.buffer.ByteBuf;
import java.util.List;
import java.util.UUID;

/** OpenWire, as the host finds it. */
public final class OpenWireProtocol implements Protocol {
    /** How the first frame starts: a size below 64 KB, the type of a wire format, and its magic. */
    private static final String GREETING = "\0\0??\1ActiveMQ";

    private final String brokerId = "ID:dragoman-" + UUID.randomUUID();

    @Override
    public String name() {
        return "openwire";
    }

    @Override
    public Recognition recognize(ByteBuf firstBytes) {
        int known = Math.min(firstBytes.readableBytes(), GREETING.length());
        for (int i = 0; i < known; i++) {
            char expected = GREETING.charAt(i);
            if (expected != '?' && firstBytes.getByte(firstBytes.readerIndex() + i) != expected) {
                return Recognition.NOT_MINE;
            }
        }
        return known == GREETING.length() ? Recognition.MINE : Recognition.NEED_MORE;
    }

    @Override
    public String spell(Address address) {
        return Destinations.spell(address).getQualifiedName();
    }

    @Override
    public List<Dialect> dialects() {
        return List.of(MessageEncoder.DIALECT);
    }

    @Override
    public void serve(Connection connection) {
        connection.pipeline().addLast(new FrameDecoder(connection, new Conversation(connection, brokerId)));
    }
}

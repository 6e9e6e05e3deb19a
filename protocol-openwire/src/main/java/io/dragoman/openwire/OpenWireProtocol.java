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
    // The first frame starts with its size, the type of a wire format, and its magic.
    private static final String SIZE_BELOW_64_KB = "\0\0";
    private static final String WIRE_FORMAT = "\1ActiveMQ";

    private final String brokerId = "ID:dragoman-" + UUID.randomUUID();

    @Override
    public String name() {
        return "openwire";
    }

    @Override
    public Recognition recognize(ByteBuf firstBytes) {
        Recognition size = Recognition.ofPrefix(firstBytes, SIZE_BELOW_64_KB);
        int sizeBytes = Math.min(firstBytes.readableBytes(), Integer.BYTES);
        return size == Recognition.MINE
                ? Recognition.ofPrefix(firstBytes.slice().skipBytes(sizeBytes), WIRE_FORMAT)
                : size;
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

package io.dragoman.stomp;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Dialect;
import io.dragoman.api.protocol.Connection;
import io.dragoman.api.protocol.Protocol;
import io.netty.buffer.ByteBuf;
import java.util.List;
import java.util.stream.Stream;

/** STOMP, as the host finds it. */
public final class StompProtocol implements Protocol {
    private static final int MAX_LEADING_LINE_ENDS = 64;
    private static final String[] FIRST_LINES = Stream.of(Command.values())
            .flatMap(command -> Stream.of(command.name() + "\n", command.name() + "\r"))
            .toArray(String[]::new);

    @Override
    public String name() {
        return "stomp";
    }

    @Override
    public List<String> subprotocols() {
        return List.of("v12.stomp", "v11.stomp", "v10.stomp");
    }

    /** Claims any command on a line of its own, so that a client that forgot to connect is told so. */
    @Override
    public Recognition recognize(ByteBuf firstBytes) {
        int start = firstBytes.readerIndex();
        int latestStart = Math.min(firstBytes.writerIndex(), start + MAX_LEADING_LINE_ENDS);
        while (start < latestStart && FrameReader.isLineEnd(firstBytes.getByte(start))) {
            start++;
        }
        return Recognition.ofPrefix(firstBytes.slice(start, firstBytes.writerIndex() - start), FIRST_LINES);
    }

    @Override
    public String spell(Address address) {
        return Destinations.usualSpelling(address);
    }

    @Override
    public List<Dialect> dialects() {
        return List.of(MessageWriter.DIALECT);
    }

    @Override
    public void serve(Connection connection) {
        connection.pipeline().addLast(new FrameReader(new Conversation(connection)));
    }
}

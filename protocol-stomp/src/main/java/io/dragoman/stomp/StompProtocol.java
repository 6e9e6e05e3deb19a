package io.dragoman.stomp;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Dialect;
import io.dragoman.api.protocol.Connection;
import io.dragoman.api.protocol.Protocol;
import io.netty.buffer.ByteBuf;
import java.util.List;

/** STOMP, as the host finds it. */
public final class StompProtocol implements Protocol {
    private static final int MAX_LEADING_LINE_ENDS = 64;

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
        for (Command command : Command.values()) {
            Recognition recognition = recognize(firstBytes, start, command.name());
            if (recognition != Recognition.NOT_MINE) {
                return recognition;
            }
        }
        return Recognition.NOT_MINE;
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

    private static Recognition recognize(ByteBuf bytes, int start, String command) {
        int available = bytes.writerIndex() - start;
        for (int i = 0; i < Math.min(available, command.length()); i++) {
            if (bytes.getByte(start + i) != command.charAt(i)) {
                return Recognition.NOT_MINE;
            }
        }
        if (available <= command.length()) {
            return Recognition.NEED_MORE;
        }
        return FrameReader.isLineEnd(bytes.getByte(start + command.length())) ? Recognition.MINE : Recognition.NOT_MINE;
    }
}

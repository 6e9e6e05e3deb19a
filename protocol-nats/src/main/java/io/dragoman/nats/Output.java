package io.dragoman.nats;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.protocol.Connection;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes the server's operations. Confined to the connection's thread. */
final class Output {
    static final String OK = "+OK";
    static final String PING = "PING";
    static final String PONG = "PONG";

    private static final int LINE_END = '\r' << 8 | '\n';
    private static final int MAX_ERROR_LENGTH = 1000;
    private static final Pattern UNQUOTABLE = Pattern.compile("[\\p{Cntrl}']");

    private final Connection connection;

    Output(Connection connection) {
        this.connection = connection;
    }

    /** The line for an error. Clients tell its kind by its first words. */
    static String error(String text) {
        String shown = text.length() > MAX_ERROR_LENGTH ? text.substring(0, MAX_ERROR_LENGTH) + "..." : text;
        return "-ERR '" + UNQUOTABLE.matcher(shown).replaceAll("?") + "'";
    }

    void line(String text) {
        start(text, 0);
    }

    /** The headers are empty if there are none. */
    void message(String subject, String subscriptionId, @Nullable String replyTo, Bytes headers, Bytes payload) {
        int totalBytes = headers.length() + payload.length();
        String line = (headers.length() == 0 ? "MSG " : "HMSG ")
                + subject + " " + subscriptionId
                + (replyTo == null ? "" : " " + replyTo)
                + (headers.length() == 0 ? "" : " " + headers.length())
                + " " + totalBytes;
        start(line, totalBytes + Short.BYTES)
                .writeBytes(headers.array(), headers.offset(), headers.length())
                .writeBytes(payload.array(), payload.offset(), payload.length())
                .writeShort(LINE_END);
    }

    private ByteBuf start(String line, int followingBytes) {
        ByteBuf output = connection.output(ByteBufUtil.utf8MaxBytes(line) + Short.BYTES + followingBytes);
        ByteBufUtil.writeUtf8(output, line);
        return output.writeShort(LINE_END);
    }
}
